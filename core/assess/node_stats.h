#pragma once

#include "core/base/watch.h"
#include "core/data/dataset.h"
#include "core/tree/tree.h"

namespace espalier {

// The statistics of other rows at each node of the outline, routed as in predicting. A node that none reaches has
// weight 0. Rows of a class that training never saw have no count to go into, and are left out.
std::vector<Stats> statsAtNodes(const Outline& outline, const Sample& sample, const Watch& watch = {});

} // namespace espalier
