#pragma once

#include "core/tree/node.h"

namespace espalier {

// Branch numbers from the root.
using Path = std::vector<int>;
QString pathText(const Path& path); // "/", "/0/1"
Path parsePath(const QString& text);
// Whether `path` is `ancestor` or lies below it.
bool isWithin(const Path& path, const Path& ancestor);

// Names a position, so it stays the same through every edit elsewhere.
using NodeId = uint64_t;
inline constexpr NodeId RootId = 1;
NodeId childId(NodeId parent, int branch);
NodeId idOf(const Path& path);

// An immutable value. An edit gives a new tree that shares the untouched nodes.
class Tree {
public:
    Tree() = default;
    explicit Tree(NodePtr root) : root_(std::move(root)) {}

    bool isNull() const { return !root_; }
    const NodePtr& root() const { return root_; }
    // Null if there is no such node.
    NodePtr find(const Path& path) const;
    // No such node is an Error.
    const Node& at(const Path& path) const;
    Tree with(const Path& path, NodePtr subtree) const;

    // The leaves that hold training weight.
    int leafCount() const;
    // The attributes that tests and surrogates use, ascending.
    std::vector<int> attributesUsed() const;

    // The very same nodes, not merely equal ones.
    bool operator==(const Tree&) const = default;

private:
    NodePtr root_;
};

// A tree laid out flat, parents before children and branches in order. Going through it backwards is bottom-up.
class Outline {
public:
    struct Entry {
        const NodePtr& node; // not a copy, since counting references would take most of the time
        NodeId id;
        int parent; // −1 for the root
        int branch;
        int depth;
        int end; // the index after its subtree; for a child, that of its next sibling
    };

    explicit Outline(const Tree& tree);

    int size() const { return int(entries_.size()); }
    const Entry& operator[](int index) const { return entries_[index]; }
    const Node& node(int index) const { return *entries_[index].node; }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }
    Tree tree() const { return Tree(entries_.front().node); }

    // The depth of the deepest node.
    int depth() const;
    std::vector<int> children(int index) const;
    Path path(int index) const;
    // −1 if there is no such node.
    int indexOf(const Path& path) const;

    // Builds a tree bottom-up. `change` gets each node with its children already changed, and returns it or another.
    Tree rebuilt(const std::function<NodePtr(int index, NodePtr node)>& change) const;
    // Turns the chosen inner nodes into leaves.
    Tree collapsed(const std::function<bool(int index)>& chosen, Stop reason = Stop::Pruned) const;

private:
    struct Layout {
        NodePtr root;
        std::vector<Entry> entries;
    };
    std::shared_ptr<const Layout> layout_;
    std::span<const Entry> entries_;
};

} // namespace espalier
