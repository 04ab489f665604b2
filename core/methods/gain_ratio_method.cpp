#include "core/methods/gain_ratio_method.h"

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <algorithm>

namespace espalier {

void GainRatioMethod::noteTrainingValues() {
    const auto& columns = searchData_->attributes;
    std::vector<std::vector<bool>> present(columns.size());
    levelCounts_.resize(columns.size());
    parallelFor(columns.size(), [&](size_t attribute) {
        present[attribute] = codesInTraining(*columns[attribute]);
        levelCounts_[attribute] =
            columns[attribute]->field().hasLevels() ? int(std::ranges::count(present[attribute], true)) : 0;
    });
    inTraining_ = std::make_shared<const std::vector<std::vector<bool>>>(std::move(present));
}

double GainRatioMethod::trainingValueAtMost(int attribute, double value) const {
    const Column& column = *searchData_->attributes[attribute];
    Code code = std::max<Code>(column.codesUpTo(value), 1) - 1;
    while (code > 0 && !inTraining(attribute)[code])
        --code;
    return column.values()[code];
}

Scoring GainRatioMethod::scoring(const NodeData& /*node*/) const {
    return {Criterion::Gain, MissingRule::Fractional, settings_.minLeaf - Epsilon};
}

double GainRatioMethod::alternatives(const Column& /*column*/, std::span<const Entry> /*known*/, int allowedCuts,
                                     Code /*below*/, Code /*above*/) const {
    return allowedCuts;
}

const Closeness& GainRatioMethod::closeness(int /*attribute*/) const {
    static const Closeness none;
    return none;
}

Scorer GainRatioMethod::thresholdScorer(const TestSearch& search, int attribute) const {
    const NodeData& node = search.node();
    const std::vector<double> missing = node.countMissing(attribute);
    Scoring scoring = search.scoring();
    if (!node.column(attribute).field().hasLevels())
        scoring.minLeaf = leastSide(node.weight() - missing[WeightCell]) - Epsilon;
    return {scoring, node.total(), missing};
}

void GainRatioMethod::rateThreshold(const NodeData& node, Candidate& candidate, std::span<const Entry> known,
                                    const Scorer& scorer, Code below, Code above) const {
    const int allowed = countCuts(node, known, scorer, closeness(candidate.attribute));
    const double count = std::max(1.0, alternatives(node.column(candidate.attribute), known, allowed, below, above));
    rateByRatio(node, candidate, std::log2(count) / node.weight(), count);
}

Candidate GainRatioMethod::thresholdCandidate(const TestSearch& search, int attribute) const {
    const NodeData& node = search.node();
    Buffer<Entry> scratch;
    const auto known = knownPart(node.sorted(attribute, scratch));
    const Scorer scorer = thresholdScorer(search, attribute);
    const BestCut cut = findCut(node, known, scorer, closeness(attribute));
    if (!cut.found())
        return search.none(attribute);
    Candidate candidate = search.ofCut(attribute, cut, scorer.missing());
    // An ordinal's cut lies just below a level that is present.
    if (const Column& column = node.column(attribute); column.field().hasLevels())
        candidate.test = Test::upToLevel(attribute, int(column.codeCount()), int(cut.above) - 1);
    rateThreshold(node, candidate, known, scorer, cut.below, cut.above);
    return candidate;
}

void GainRatioMethod::rate(const TestSearch& search, Candidate& candidate) const {
    const NodeData& node = search.node();
    const int attribute = candidate.attribute;
    if (candidate.test->cuts.size() == 1) {
        Buffer<Entry> scratch;
        const auto known = knownPart(node.sorted(attribute, scratch));
        const auto above = std::ranges::lower_bound(
            known, node.column(attribute).codesUpTo(candidate.test->cuts[0].value), {}, &Entry::code);
        if (above != known.begin() && above != known.end()) {
            rateThreshold(node, candidate, known, thresholdScorer(search, attribute), std::prev(above)->code,
                          above->code);
            return;
        }
    }
    rateByRatio(node, candidate);
}

void GainRatioMethod::rateByRatio(const NodeData& node, Candidate& candidate, double penalty, double alternatives) {
    const double gain = candidate.plainScore - penalty;
    const double spread = splitInformation(candidate.branches, candidate.unknown[WeightCell]);
    candidate.score = candidate.merit = spread * node.weight() > Epsilon ? std::max(gain, 0.0) / spread : 0;
    candidate.figures = {
        {Figure::Gain, gain}, {Figure::SplitInformation, spread}, {Figure::GainRatio, candidate.score}};
    if (alternatives > 0)
        candidate.figures.insert(candidate.figures.end(),
                                 {{Figure::Penalty, penalty}, {Figure::Alternatives, alternatives}});
}

QString GainRatioMethod::reasonFor(const Candidate& winner, std::span<const Candidate> candidates) const {
    const auto nameOf = [&](const Candidate& each) { return searchData_->schema->attributes[each.attribute].name; };
    const QString best = tr("%1 has the best gain ratio of the tests that gain enough.").arg(nameOf(winner));
    for (const Candidate& other : candidates) {
        if (other.score <= winner.score * (1 + 1e-9))
            continue;
        if (other.obstacle == Obstacle::BelowAverage)
            return best + ' ' + tr("%1 has a higher ratio, but its gain is below the average.").arg(nameOf(other));
        if (other.isEligible())
            return tr("%1 is as good as level with %2 on gain ratio, and the method prefers it.")
                .arg(nameOf(winner), nameOf(other));
    }
    return winner.tied ? Method::reasonFor(winner, candidates) : best;
}

} // namespace espalier
