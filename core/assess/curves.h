#pragma once

#include "core/assess/metrics.h"

// The points of the evaluation plots.
namespace espalier {

struct Point {
    double x = 0;
    double y = 0;
    bool operator==(const Point&) const = default;
};
using Points = std::vector<Point>;

// Each is for one class against the rest, and is empty where it would divide by zero.
Points rocCurve(const ClassMetrics& scores);   // false positive rate, true positive rate
Points gainsCurve(const ClassMetrics& scores); // share of the rows, likeliest first; share of the class among them
Points liftCurve(const ClassMetrics& scores);  // the same share of the rows; the gain over that share
// Mean probability and observed share, ascending. Neighbouring probabilities are pooled to a twentieth of the rows.
Points calibrationCurve(const ClassMetrics& scores);

// At most so many of the rows, picked at random but always the same.
Rows thinned(const Rows& rows, size_t most);
// Actual and predicted, for at most so many rows.
Points predictedAgainstActual(const Model& model, const Sample& sample, size_t most);

// The weight of the rows in one cell of the confusion matrix that end at each node of the first tree's outline.
std::vector<double> sourcesOfCell(const Model& model, const Sample& sample, int actual, int predicted);

} // namespace espalier
