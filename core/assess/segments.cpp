#include "core/assess/segments.h"

#include "core/assess/comparison.h"
#include "core/assess/node_stats.h"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>

namespace espalier {
namespace {

constexpr double FewestToJudge = 5;

double rateIn(const Stats& stats, int label) {
    return label < 0 ? stats.mean : stats.counts[label] / stats.weight;
}

double casesPerWeight(const Sample& sample) {
    return sample.caseCount() / sample.rows->totalWeight();
}

double studentReach(double degrees) {
    return quantile(boost::math::students_t(std::max(degrees, 1.0)), 0.975);
}

struct Counted {
    const Stats& stats;
    double count;
};

void judge(Segment& segment, const Counted& seen, const Counted& held, double overall) {
    const double rate = rateIn(held.stats, segment.label);
    const double count = seen.count + held.count;
    std::optional<Interval> interval;
    double reach = NormalReach;
    double variance = 0; // of a row, pooled
    if (segment.label >= 0) {
        interval = shareInterval(rate, held.count);
        const double pooled = (segment.rate * seen.count + rate * held.count) / count;
        variance = pooled * (1 - pooled);
    } else if (held.count >= 2) {
        const double margin = studentReach(held.count - 1) * std::sqrt(held.stats.variance / (held.count - 1));
        interval = {rate - margin, rate + margin};
        reach = studentReach(count - 2);
        variance = (seen.stats.variance * seen.count + held.stats.variance * held.count) / std::max(count - 2, 1.0);
    }
    segment.heldOut = {held.stats.weight, rate, interval};
    const double retreat = segment.rate >= overall ? segment.rate - rate : rate - segment.rate;
    const double margin = reach * std::sqrt(variance * (1 / seen.count + 1 / held.count));
    if (held.count >= FewestToJudge - 1e-9)
        segment.verdict = retreat > margin + 1e-12 * std::abs(rate) ? Segment::Verdict::Fades : Segment::Verdict::Holds;
}

} // namespace

Interval shareInterval(double share, double count) {
    const double pull = NormalReach * NormalReach / count;
    const double centre = (share + pull / 2) / (1 + pull);
    const double margin = std::sqrt(pull * std::max(share * (1 - share), 0.0) + pull * pull / 4) / (1 + pull);
    return {std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

int classOfInterest(const Stats& root) {
    return root.counts.size() == 2 ? int(root.counts[1] <= root.counts[0]) : OwnClass;
}

std::vector<Segment> segmentsOf(const Outline& outline, const Study& study, int label, const Watch& watch) {
    const std::vector<Stats> held =
        study.validation ? statsAtNodes(outline, *study.validation, watch) : std::vector<Stats>(outline.size());
    const double seenScale = casesPerWeight(study.training);
    const double heldScale = study.validation ? casesPerWeight(*study.validation) : 0;
    std::vector<Segment> segments;
    for (int index = 0; index < outline.size(); ++index) {
        const Node& node = outline.node(index);
        if (!node.isLeaf() || node.isEmpty())
            continue;
        Segment segment{index, study.schema().isRegression() ? -1 : label < 0 ? node.label : label, node.stats.weight};
        segment.rate = rateIn(node.stats, segment.label);
        const double overall = rateIn(outline.node(0).stats, segment.label);
        if (overall > 0)
            segment.lift = segment.rate / overall;
        if (held[index].weight > 0)
            judge(segment, {node.stats, node.stats.weight * seenScale}, {held[index], held[index].weight * heldScale},
                  overall);
        segments.push_back(segment);
    }
    return segments;
}

} // namespace espalier
