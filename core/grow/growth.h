#pragma once

#include "core/grow/learner.h"

namespace espalier {

// Where a tree, or a subtree on its own, starts.
struct Origin {
    Rows rows;
    Place place;
    double budget = Infinity;
    const Node* parent = nullptr;

    static Origin root(const Learner& learner) { return {*learner.training().rows}; }
    static Origin at(const Learner& learner, const Tree& tree, const Path& path);
};

struct GrowthPlan {
    // Which leaves to take up. Each is examined afresh, so it may turn out to be open or not.
    std::function<bool(const Outline& outline, int index)> takes;
    int mostSplits = Unlimited;
    bool goesDeeper = true; // whether new children join the queue
    int firstStep = 0;      // at least
    std::function<void(const Tree&)> onGrowth;

    static GrowthPlan allOpen();
};

// The one growth loop. The result has yet to be marked by the guidance.
Tree grow(const Learner& learner, const Tree& tree, Origin origin, const GrowthPlan& plan, const Watch& watch);

// Sends rows through a subtree's tests and counts them anew. Surrogates and the way of missing values follow the rows.
// Leaves keep their stop rule and their analyst's words; an empty one that was empty before keeps its class.
NodePtr recount(const Learner& learner, const NodePtr& subtree, Origin origin, const Watch& watch);

// A tree for the learner's rows, with the pinned tests of another and all else grown.
Tree growAround(const Learner& learner, const Tree& pinned, const Watch& watch,
                const std::function<void(const Tree&)>& onGrowth = {});

// Has each empty node predict as its parent does.
Tree withEmptyNodesAsParents(const Tree& tree);

} // namespace espalier
