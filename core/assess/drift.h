#pragma once

#include "core/base/watch.h"
#include "core/tree/model.h"

namespace espalier {

// A leaf where another table differs from the training rows by more than chance would explain.
struct Shift {
    enum class Kind {
        Share, // of all rows that end here
        Rate,  // of one class among them
        Mean,
    };
    Path path;
    Kind kind = Kind::Share;
    int label = -1;
    double before = 0;
    double after = 0;
    double pValue = 1; // adjusted for all the comparisons made
};

struct Drift {
    std::vector<Stats> stats;  // the other rows at each node of the first tree's Outline
    std::vector<Shift> shifts; // the surest first
};

inline constexpr double DriftLevel = 0.05;

// Lays a table over a model's first tree. Without a target, only shares are compared and `stats` holds only weights.
// Shares and rates get Fisher's exact test, means the analysis of variance, and Holm's correction keeps the chance of
// any false alarm to DriftLevel.
Drift driftOf(const Model& model, const DatasetPtr& data, const Watch& watch = {});

// "“bad” rose from 12% to 31%".
QString shiftText(const Schema& schema, const Shift& shift);

// Two-sided, by doubling the smaller tail: whether `first` of `firstTotal` differs from `second` of `secondTotal`.
double fisherTest(int64_t first, int64_t firstTotal, int64_t second, int64_t secondTotal);

} // namespace espalier
