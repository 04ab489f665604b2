#include "core/grow/surrogates.h"

#include "core/base/parallel.h"
#include "core/search/test_search.h"
#include "core/search/tuning.h"

#include <algorithm>

namespace espalier {
namespace {

// The two classes here are the branches of the test that is imitated.
double weightOfBranch(Counts counts, int branch) {
    return counts[FirstClassCell + branch];
}

// Rows that the test could not answer still decide where the threshold lies between two that it could.
Code nextCodeAbove(const NodeData& node, int attribute, Code code) {
    const auto codes = node.column(attribute).codes();
    Code next = MissingCode;
    for (const RowId row : node.rows().ids)
        next = std::min(next, codes[row] > code ? codes[row] : MissingCode);
    return next;
}

Surrogate byThreshold(const NodeData& node, const TestSearch& search, int attribute, double floor) {
    const Scorer scorer = search.scorerFor(attribute);
    BestCut cut = findCut(search.node(), attribute, scorer, floor);
    if (!cut.found())
        return {};
    if (search.node().size() < node.size())
        cut.above = nextCodeAbove(node, attribute, cut.below);
    Candidate found = search.ofCut(attribute, cut, scorer.missing());
    const double straight = weightOfBranch(found.branches[0], 0) + weightOfBranch(found.branches[1], 1);
    const double crossed = weightOfBranch(found.branches[0], 1) + weightOfBranch(found.branches[1], 0);
    if (crossed > straight)
        for (int& branch : found.test->branchOf)
            branch = 1 - branch;
    return {std::move(*found.test), std::max(straight, crossed)};
}

Surrogate byLevels(const NodeData& classed, int attribute, const SurrogateRules& rules, double floor) {
    const ValueCounts values = classed.countValues(attribute);
    const auto heavier = [](Counts counts, int ifTied) {
        const double lead = weightOfBranch(counts, 0) - weightOfBranch(counts, 1);
        return std::abs(lead) <= 1e-12 * counts[WeightCell] ? ifTied : lead > 0 ? 0 : 1;
    };
    const int usual = heavier(values.counts.total(), 1 - rules.leadBranch);
    Surrogate surrogate{{attribute, TestKind::Membership}};
    std::vector<int>& branchOf = surrogate.test.branchOf;
    branchOf.assign(classed.column(attribute).codeCount(), NoBranch);
    for (int value = 0; value < values.size(); ++value) {
        branchOf[values.first[value]] = heavier(values.counts[value], usual);
        surrogate.agreement += weightOfBranch(values.counts[value], branchOf[values.first[value]]);
    }
    if (surrogate.agreement <= floor || !rules.needsDissent)
        return surrogate;
    const Buffer<int> given = answers(surrogate.test, classed.data(), classed.rows().ids);
    std::array<size_t, 2> rowsThatAgree{};
    for (size_t position = 0; position < classed.size(); ++position)
        if (given[position] >= 0)
            ++rowsThatAgree[given[position] == classed.labels()[position] ? 1 : 0];
    return std::ranges::min(rowsThatAgree) >= 2 ? surrogate : Surrogate();
}

} // namespace

std::vector<Surrogate> findSurrogates(const NodeData& node, const Test& test, const Dataset& data,
                                      std::span<const int> attributes, const SurrogateRules& rules) {
    if (rules.most == 0 || test.branchCount != 2)
        return {};
    NodeData classed = node.classedByBranch(node.answers(test, data));
    if (classed.size() == 0)
        return {};
    if (classed.size() > tuning().sortedOnDemand)
        classed.countBins();
    const double majority = std::ranges::max(classWeights(classed.total()));
    const double floor = majority + 1e-10 * (classed.weight() - majority) + 1e-13 * majority;
    const TestSearch search(classed, {Criterion::Agreement, MissingRule::Fractional, 2, true, {}, 1e-10});
    std::vector<Surrogate> found(attributes.size());
    parallelFor(
        attributes.size(),
        [&](size_t i) {
            const int attribute = attributes[i];
            if (attribute != test.attribute)
                found[i] = node.column(attribute).field().isOrdered() ? byThreshold(node, search, attribute, floor)
                                                                      : byLevels(classed, attribute, rules, floor);
        },
        node.isLarge());

    std::vector<Surrogate> kept;
    for (Surrogate& surrogate : found) {
        if (surrogate.agreement <= floor)
            continue;
        surrogate.agreement = std::min(surrogate.agreement, classed.weight()); // but for rounding, it is
        surrogate.adjusted = (surrogate.agreement - majority) / (classed.weight() - majority);
        surrogate.agreement /= classed.weight();
        const auto place = std::ranges::find_if(
            kept, [&](const Surrogate& other) { return surrogate.agreement > other.agreement * (1 + 1e-10); });
        kept.insert(place, std::move(surrogate));
        kept.resize(std::min<size_t>(kept.size(), rules.most));
    }
    return kept;
}

} // namespace espalier
