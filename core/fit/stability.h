#pragma once

#include "core/base/watch.h"
#include "core/fit/work.h"

namespace espalier {

// How one attribute fares at a node over bootstrap samples of the node's rows.
struct Standing {
    int attribute = -1;
    double wins = 0;      // the share of the samples; equal winners share one
    double upsets = 0;    // the share in which it scores at least as well as the leader
    bool nearTie = false; // it upsets the leader so often that preferring it costs little
    double sameTest = 0;  // the share in which its best test is the one that it has on all the rows

    // Where the middle 90% of its cuts lie, if it is a number or a date that takes one cut.
    struct CutRange {
        double low = 0;
        double median = 0;
        double high = 0;
    };
    std::optional<CutRange> cuts;
};

struct Stability {
    int samples = 0;
    int leader = -1;                 // the attribute that wins on all the rows, if any does
    double noWinner = 0;             // the share of the samples in which the method takes no test
    std::vector<Standing> standings; // of the attributes that have a test and are allowed, the most wins first
};

inline constexpr double NearTieUpsets = 0.25;

// Attributes win on merit: forbidding, costs and rounding hold, but forcing and pins do not. With 0 `samples` it takes
// 200, or as few as 30 for a large node. The recipe's seed decides the samples.
Stability stabilityAt(const Study& study, const Work& work, const Path& path, int samples = 0, const Watch& watch = {});

// "95 to 130", "same test in 80%".
QString steadinessText(const Schema& schema, const Standing& standing);
// A sentence on how sure the choice is.
QString stabilityText(const Schema& schema, const Stability& stability);

} // namespace espalier
