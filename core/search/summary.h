#pragma once

#include "core/data/dataset.h"
#include "core/tree/node.h"

namespace espalier {

class NodeData;

// Without `withQuartiles`, a regression node gets only its least and greatest target, and no deviation.
Stats summarise(const NodeData& node, bool withQuartiles = true);
// Rows of a class that the schema lacks count towards the weight, but towards no class.
Stats summarise(const Dataset& data, const Rows& rows);

} // namespace espalier
