#pragma once

#include "core/explain/explanation.h"
#include "core/fit/inspector.h"

namespace espalier {

// Derives the statistic c by which a conditional inference tree tests an attribute as a whole, and returns it.
// An ordinal's levels count as their ranks among `trainingLevels`, which ascend.
double workAssociation(const Schema& schema, int attribute, const Profile& profile,
                       std::span<const double> trainingLevels, Explanation& out);

} // namespace espalier
