#pragma once

#include "core/search/buckets.h"
#include "core/search/scorer.h"

namespace espalier {

// The best threshold on an ordered attribute: the lowest of equals.
struct BestCut {
    double score = NoScore;
    Code below = 0; // the neighbouring values at the node
    Code above = 0;
    std::vector<double> low; // the counts of the known rows up to the cut, if they came for free

    bool found() const { return score > NoScore; }
};

// A search that may give up on every cut that scores clearly under `floor`, and is exact otherwise.
// `scorer` must have been set up with this attribute's missing rows.
BestCut findCut(const NodeData& node, int attribute, const Scorer& scorer, double floor = NoScore);
// The same on rows that the caller has sorted, without the missing ones.
BestCut findCut(const NodeData& node, std::span<const Entry> known, const Scorer& scorer, const Closeness& closeness,
                double floor = NoScore);

// The same search in two stages, so that the first stage of every attribute can raise the floor for the second.
// It refers to the node and the scorer.
class Shortlist {
public:
    // Whether the first stage is cheap at this node, and worth having apart.
    static bool suits(const NodeData& node);
    Shortlist(const NodeData& node, int attribute, const Scorer& scorer, double floor);
    Shortlist(const NodeData& node, Buckets buckets, const Scorer& scorer, double floor);

    // The best score at an edge between buckets, if that beats the floor.
    double reached() const { return reached_; }
    bool isEmpty() const { return open_.empty(); }
    BestCut finish(double floor, const Closeness& closeness = {});

    // A bucket that may hold the best cut, or have it at an edge.
    struct Open {
        int bucket;
        double ceiling;
    };

private:
    const NodeData& node_;
    const Scorer& scorer_;
    int binnedAttribute_ = -1;
    Buckets buckets_;
    double floor_;
    double reached_ = NoScore;
    std::vector<Open> open_;
};

// How many cuts leave enough of the known rows on both sides.
int countCuts(const NodeData& node, std::span<const Entry> known, const Scorer& scorer, const Closeness& closeness);

} // namespace espalier
