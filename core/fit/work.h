#pragma once

#include "core/fit/pruning_curve.h"
#include "core/grow/guidance.h"
#include "core/grow/recipe.h"
#include "core/tree/model.h"

namespace espalier {

// One state of a project, apart from its table: what undo goes back to and what a file holds. Cheap to copy.
struct Work {
    Recipe recipe;
    Guidance guidance;
    Tree grown;          // the tree before pruning
    Model model;         // what predicts; its first tree is the one being worked on
    bool pruned = false; // by a rule, since it last grew
    // The CP table, if pruning worked one out. Null after the tree or the recipe changes. A project file keeps
    // only its points, rootError, errorName and optimistic.
    std::shared_ptr<const PruningCurve> curve;
    // Whether `grown` is just what regrowing would give, so that an update may trust the nodes that new rows miss.
    bool automatic = false;

    const Tree& tree() const { return model.tree(); }
    const Schema& schema() const { return *model.schema; }
};

} // namespace espalier
