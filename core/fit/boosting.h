#pragma once

#include "core/grow/learner.h"

namespace espalier {

// C5.0's committee for a first tree, which comes first in it; that tree alone if boosting does not help. Later trees
// keep its pinned tests, and have about `leafCount` leaves.
std::vector<Tree> boost(const Learner& learner, const Tree& first, int leafCount, const Watch& watch);

} // namespace espalier
