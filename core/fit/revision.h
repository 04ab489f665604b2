#pragma once

#include "core/grow/learner.h"

namespace espalier {

// A node's rows and count tables, kept from one update to the next.
struct KeptNode {
    NodeData data;
    std::vector<std::shared_ptr<KeptNode>> children; // none until an update has passed through
};

struct Revision {
    Tree grown;
    int searched = 0; // the nodes whose best test was looked for again
};

// What growAround(learner, pinned) would give, found by checking only where the new rows go.
//
// `earlier` must be what it gave for the rows before `added`, under rules that judge a node by its own rows alone.
// `kept` is that tree's root with all the rows, old and new; what is below it is brought up to date.
Revision revise(const Learner& learner, const Tree& earlier, const Tree& pinned, const Rows& added,
                const std::shared_ptr<KeptNode>& kept, const Watch& watch);

// Whether nodes keep a count table for each attribute of this dataset.
bool keepsCounts(const Dataset& data);

} // namespace espalier
