#pragma once

#include "core/data/dataset.h"
#include "core/tree/node.h"

#include <unordered_map>

namespace espalier {

// The nodes that stood below a test which has been replaced, found by their rows. A new node with the rows of one of
// them takes over its subtree.
class SpareNodes {
public:
    explicit SpareNodes(RowId firstNew) : firstNew_(firstNew) {}
    // The children of a node that these rows reach. It was grown from those before `firstNew`.
    SpareNodes(const Node& parent, const Rows& rows, RowId firstNew, const Dataset& data);

    // The children of those that test this attribute, which come back when two tests change places. Null if none does.
    std::shared_ptr<const SpareNodes> belowTestsOn(int attribute, const Dataset& data) const;
    // The node that had these rows with these weights, the new ones aside; null if there is none.
    NodePtr find(const Rows& rows) const;

private:
    struct Spare {
        NodePtr node;
        Rows rows;
    };
    void addChildren(const Node& parent, const Rows& rows, const Dataset& data);

    RowId firstNew_;
    std::unordered_multimap<RowId, Spare> byFirstRow_;
};

} // namespace espalier
