#pragma once

#include "core/tree/model.h"

namespace espalier {

// Something to say about one node.
struct NodeRemark {
    Path path;
    QString badge; // a word or two: "new test"
    QString text;
};

// Where a tree asks or answers otherwise than it did, parents first; nothing below a test that is new. Both trees are
// in the numbers of one schema.
std::vector<NodeRemark> changesBetween(const Tree& before, const Tree& after, const Schema& schema);

} // namespace espalier
