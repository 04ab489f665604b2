#pragma once

#include <span>
#include <vector>

namespace espalier {

// The room that a node takes on its level, on either side of its anchor.
struct TidyNode {
    int parent = -1;
    double before = 0;
    double after = 0;
};

// Places the anchors of a tree's nodes, given parents first and siblings in order, with the root at 0. Each parent is
// midway between its outer children, and a mirrored tree gets the mirrored answer. Linear time, no recursion.
std::vector<double> tidyPlaces(std::span<const TidyNode> nodes, double siblingGap, double cousinGap);

} // namespace espalier
