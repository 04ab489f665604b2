// TestSearch's scoring of a test that is already chosen.
#include "core/search/test_search.h"

#include <algorithm>

namespace espalier {
namespace {

// The purity of each branch, alone and with the missing rows.
struct BranchPurities {
    std::vector<double> alone;
    std::vector<double> withMissing;
};

BranchPurities puritiesFromCounts(const Scorer& scorer, const CountTable& known) {
    BranchPurities purities;
    for (int branch = 0; branch < known.size(); ++branch) {
        purities.alone.push_back(scorer.purity(known[branch]));
        if (!scorer.hasMissing())
            continue;
        SmallCounts joined(known[branch].begin(), known[branch].end());
        addCounts(cellsOf(joined), scorer.missing());
        purities.withMissing.push_back(scorer.purity(cellsOf(joined)));
    }
    return purities;
}

BranchPurities puritiesFromRows(const TargetOrder& order, Scorer& scorer, Test test, const Dataset& data) {
    test.missingBranch = NoBranch;
    const Buffer<int> branchAt = answers(test, data, order.node().rows().ids);
    order.setBase(scorer, [&](uint32_t position) { return branchAt[position] < 0; });
    std::vector<std::vector<uint32_t>> members(test.branchCount);
    for (const Entry entry : order.entries())
        if (branchAt[entry.position] >= 0)
            members[branchAt[entry.position]].push_back(entry.position);
    BranchPurities purities;
    for (int branch = 0; branch < test.branchCount; ++branch) {
        purities.alone.push_back(order.purity(members[branch]));
        if (scorer.hasMissing())
            purities.withMissing.push_back(order.purity(
                [&](uint32_t position) { return branchAt[position] == branch || branchAt[position] < 0; }));
    }
    return purities;
}

} // namespace

int heaviestBranch(const CountTable& branches) {
    int heaviest = 0;
    for (int branch = 1; branch < branches.size(); ++branch)
        if (branches.weight(branch) > branches.weight(heaviest) * (1 + 4e-12))
            heaviest = branch;
    return heaviest;
}

Candidate TestSearch::scored(Test test, CountTable known, std::vector<double> missing, const Dataset* data) const {
    Scoring scoring = scoring_;
    if (test.missingBranch != NoBranch)
        scoring.missing = MissingRule::Branch;
    Scorer scorer(scoring, node_.total(), missing);
    const BranchPurities purities = targetOrder_
                                        ? puritiesFromRows(*targetOrder_, scorer, test, data ? *data : node_.data())
                                        : puritiesFromCounts(scorer, known);
    const bool ownBranch = scorer.hasMissing() && scoring.missing == MissingRule::Own;
    const auto isLarge = [&](double size) { return size > 0 && size >= scoring.minLeaf ? 1 : 0; };
    double purity = 0;
    double massTerms = 0;
    int large = ownBranch ? isLarge(scorer.size(missing)) : 0;
    for (int branch = 0; branch < known.size(); ++branch) {
        purity += purities.alone[branch];
        massTerms += scorer.isRatio() ? xlog2x(scorer.mass(known[branch])) : 0;
        large += isLarge(scorer.size(known[branch]));
    }

    Outcome best{scorer.score(purity, massTerms), large >= 2};
    if (scorer.hasMissing() && !ownBranch && !scoring.scoresKnownOnly()) {
        const auto joining = [&](int branch) {
            const double mass = scorer.mass(known[branch]);
            const double size = scorer.size(known[branch]);
            return Outcome{scorer.score(purity - purities.alone[branch] + purities.withMissing[branch],
                                        massTerms - xlog2x(mass) + xlog2x(mass + scorer.mass(missing))),
                           large - isLarge(size) + isLarge(size + scorer.size(missing)) >= 2};
        };
        const bool isFree = test.missingBranch == NoBranch && scoring.missing == MissingRule::Branch;
        if (test.missingBranch == NoBranch)
            test.missingBranch = heaviestBranch(known);
        best = joining(test.missingBranch);
        for (int branch = 0; isFree && branch < known.size(); ++branch) {
            const Outcome outcome = joining(branch);
            if (outcome.allowed == best.allowed ? scorer.beats(outcome.score, best.score) : outcome.allowed) {
                best = outcome;
                test.missingBranch = branch;
            }
        }
    } else if (ownBranch) {
        test.missingBranch = test.branchCount++;
        known.resize(test.branchCount);
    }
    if (test.missingBranch != NoBranch) {
        addCounts(known[test.missingBranch], missing);
        std::ranges::fill(missing, 0);
    }

    Candidate candidate{test.attribute, std::move(test), std::move(known), std::move(missing), node_.centre()};
    candidate.score = candidate.merit = candidate.plainScore =
        best.score > scorer.noise() - scoring.absoluteTie ? best.score : 0;
    candidate.obstacle = best.allowed ? Obstacle::None : Obstacle::TooSmall;
    const bool isImpurity = !scorer.isRatio() && scoring.criterion != Criterion::ChiSquare;
    candidate.improvement =
        isImpurity ? candidate.score * scorer.mass(node_.total())
                   : informationGain(candidate.branches) * (node_.weight() - candidate.unknown[WeightCell]);
    return candidate;
}

Candidate TestSearch::assess(const Test& test, const Dataset& data) const {
    Test onKnown = test;
    onKnown.missingBranch = NoBranch;
    const Buffer<int> branchAt = answers(onKnown, data, node_.rows().ids);
    CountTable known = node_.countBy(test.branchCount + 1, [&, last = unsigned(test.branchCount)](size_t position) {
        return std::min(unsigned(branchAt[position]), last);
    });
    std::vector<double> missing(known[test.branchCount].begin(), known[test.branchCount].end());
    known.resize(test.branchCount);
    return scored(test, std::move(known), std::move(missing), &data);
}

} // namespace espalier
