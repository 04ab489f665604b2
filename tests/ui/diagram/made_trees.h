#pragma once

#include "ui/diagram/scene.h"

// Trees of any shape, made without a table.
namespace espalier::testing {

struct TreeShape {
    int splits = 10;
    int classes = 2;       // 0 for regression
    int mostBranches = 2;  // of a test on categories
    int longestName = 10;  // in letters
    bool awkward = false;  // other scripts, markup, empty leaves, notes and pins
    bool chain = false;    // each split is of the last leaf
    bool wideRoot = false; // the root has `mostBranches` children
};

Scene madeScene(const TreeShape& shape, uint64_t seed = 1);

} // namespace espalier::testing
