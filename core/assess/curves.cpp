#include "core/assess/curves.h"

#include "core/base/random.h"

#include <algorithm>

namespace espalier {
namespace {

// The running totals of negatives and positives, from nothing to all.
Points runningTotals(const ClassMetrics& scores) {
    Points totals{{0, 0}};
    for (const ClassMetrics::Step& step : scores.steps)
        totals.push_back({totals.back().x + step.negative, totals.back().y + step.positive});
    return totals;
}

} // namespace

Points rocCurve(const ClassMetrics& scores) {
    Points points = runningTotals(scores);
    const Point all = points.back();
    if (all.x <= 0 || all.y <= 0)
        return {};
    for (Point& point : points)
        point = {point.x / all.x, point.y / all.y};
    return points;
}

Points gainsCurve(const ClassMetrics& scores) {
    Points points = runningTotals(scores);
    const Point all = points.back();
    if (all.y <= 0)
        return {};
    for (Point& point : points)
        point = {(point.x + point.y) / (all.x + all.y), point.y / all.y};
    return points;
}

Points liftCurve(const ClassMetrics& scores) {
    // Gains run straight between their points, so lift does not.
    constexpr double Stride = 0.01;
    const Points gains = gainsCurve(scores);
    Points points;
    for (size_t i = 1; i < gains.size(); ++i) {
        const Point& from = gains[i - 1];
        const Point& to = gains[i];
        if (to.x <= 0)
            continue;
        if (points.empty())
            points.push_back({0, to.y / to.x});
        const int pieces = int((to.x - from.x) / Stride) + 1;
        for (int piece = 1; piece <= pieces; ++piece) {
            const double along = double(piece) / pieces;
            const double x = std::lerp(from.x, to.x, along);
            points.push_back({x, std::lerp(from.y, to.y, along) / x});
        }
    }
    return points;
}

Points calibrationCurve(const ClassMetrics& scores) {
    const Point all = runningTotals(scores).back();
    const double least = (all.x + all.y) / 20;
    struct Pool {
        double weight = 0;
        double promised = 0;
        double observed = 0;
    };
    std::vector<Pool> pools;
    double left = all.x + all.y;
    for (const ClassMetrics::Step& step : scores.steps) {
        if (pools.empty() || (pools.back().weight >= least && left >= least))
            pools.emplace_back();
        const double weight = step.positive + step.negative;
        pools.back().weight += weight;
        pools.back().promised += weight * step.probability;
        pools.back().observed += step.positive;
        left -= weight;
    }
    Points points;
    for (const Pool& pool : pools)
        points.push_back({pool.promised / pool.weight, pool.observed / pool.weight});
    std::ranges::reverse(points);
    return points;
}

Rows thinned(const Rows& rows, size_t most) {
    if (rows.size() <= most)
        return rows;
    Random random(1);
    Rows kept;
    for (size_t position = 0; position < rows.size(); ++position) {
        if (random.below(uint32_t(rows.size() - position)) >= most - kept.size())
            continue;
        kept.ids.push_back(rows.ids[position]);
        if (!rows.weights.empty())
            kept.weights.push_back(rows.weights[position]);
    }
    return kept;
}

Points predictedAgainstActual(const Model& model, const Sample& sample, size_t most) {
    const Rows rows = thinned(*sample.rows, most);
    const Predictions predicted = predict(model, *sample.data, rows.ids);
    Points points;
    for (size_t i = 0; i < rows.size(); ++i)
        points.push_back({sample.data->target->value(rows.ids[i]), predicted.values[i]});
    return points;
}

std::vector<double> sourcesOfCell(const Model& model, const Sample& sample, int actual, int predicted) {
    const Rows& all = *sample.rows;
    const Rows rows = all.where([&](size_t position) { return sample.data->label(all.ids[position]) == actual; });
    const Predictions given = predict(model, *sample.data, rows.ids, {.probabilities = false});
    std::vector<double> weights(Outline(model.tree()).size());
    for (size_t i = 0; i < rows.size(); ++i)
        if (given.labels[i] == predicted)
            weights[given.leaves[i]] += rows.weight(i);
    return weights;
}

} // namespace espalier
