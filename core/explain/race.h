#pragma once

#include "core/fit/workbench.h"

// Several recipes grown on the same rows under one leaf limit, to be stepped through together.
namespace espalier {

// The same tree with its splits' steps running from 0 without a gap.
Tree withStepsInTurn(const Tree& tree);

struct RaceLane {
    Tree tree;                    // unpruned, with its steps in turn
    std::vector<double> impurity; // of the leaves, weighted by their rows: at the root, then after each split
};

struct Race {
    std::vector<RaceLane> lanes;
    QString impurityName; // one measure for all lanes, so that they can be compared

    int mostSplits() const;
};

// The impurity is that of the work's own criterion, and its guidance holds in each lane.
Race race(const Study& study, const Work& work, const std::vector<Recipe>& recipes, int leafLimit,
          const Watch& watch = {});

} // namespace espalier
