#include "core/tree/tree.h"

#include "core/base/error.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace espalier {
namespace {

template <class Visit>
void forEachNode(const Node& root, Visit visit) {
    for (std::vector<const Node*> waiting{&root}; !waiting.empty();) {
        const Node& node = *waiting.back();
        waiting.pop_back();
        visit(node);
        for (const NodePtr& child : node.children)
            waiting.push_back(child.get());
    }
}

} // namespace

QString pathText(const Path& path) {
    std::string text;
    for (const int branch : path)
        (text += '/') += std::to_string(branch);
    return text.empty() ? QStringLiteral("/") : QString::fromLatin1(text);
}

Path parsePath(const QString& text) {
    Path path;
    bool ok = text.startsWith('/');
    for (const QString& part : text.split('/', Qt::SkipEmptyParts)) {
        bool isNumber = false;
        path.push_back(part.toInt(&isNumber));
        ok = ok && isNumber && path.back() >= 0;
    }
    if (!ok)
        throw UsageError(tr("“%1” is not a path. A path lists branch numbers from the root: /, /0, /0/1.").arg(text));
    return path;
}

bool isWithin(const Path& path, const Path& ancestor) {
    return path.size() >= ancestor.size() && std::equal(ancestor.begin(), ancestor.end(), path.begin());
}

NodeId childId(NodeId parent, int branch) {
    NodeId id = parent + 0x9E3779B97F4A7C15 * NodeId(branch + 1);
    id = (id ^ (id >> 30)) * 0xBF58476D1CE4E5B9;
    id = (id ^ (id >> 27)) * 0x94D049BB133111EB;
    return id ^ (id >> 31);
}

NodeId idOf(const Path& path) {
    return std::accumulate(path.begin(), path.end(), RootId, childId);
}

NodePtr Tree::find(const Path& path) const {
    const NodePtr* node = &root_;
    for (const int branch : path) {
        if (!*node || size_t(branch) >= (*node)->children.size())
            return nullptr;
        node = &(*node)->children[branch];
    }
    return *node;
}

const Node& Tree::at(const Path& path) const {
    const NodePtr node = find(path);
    if (!node)
        throw Error(tr("The tree has no node %1.").arg(pathText(path)));
    return *node;
}

Tree Tree::with(const Path& path, NodePtr subtree) const {
    NodePtr root = root_;
    NodePtr* slot = &root;
    for (const int branch : path) {
        auto copy = std::make_shared<Node>(**slot);
        *slot = copy;
        slot = &copy->children.at(branch);
    }
    *slot = std::move(subtree);
    return Tree(root);
}

int Tree::leafCount() const {
    int count = 0;
    forEachNode(*root_, [&](const Node& node) { count += node.isLeaf() && !node.isEmpty() ? 1 : 0; });
    return count;
}

std::vector<int> Tree::attributesUsed() const {
    std::set<int> used;
    forEachNode(*root_, [&](const Node& node) {
        if (!node.split)
            return;
        used.insert(node.split->test.attribute);
        for (const Surrogate& surrogate : node.split->surrogates)
            used.insert(surrogate.test.attribute);
    });
    return {used.begin(), used.end()};
}

Outline::Outline(const Tree& tree) {
    const auto layout = std::make_shared<Layout>(Layout{tree.root()});
    std::vector<Entry>& entries = layout->entries;
    for (std::vector<Entry> waiting{{layout->root, RootId, -1, 0, 0, 0}}; !waiting.empty();) {
        const int index = int(entries.size());
        Entry& entry = entries.emplace_back(waiting.back());
        waiting.pop_back();
        entry.end = index + 1;
        for (int branch = int(entry.node->children.size()) - 1; branch >= 0; --branch) {
            const NodePtr& child = entry.node->children[branch];
            __builtin_prefetch(&child->children);
            waiting.push_back({child, childId(entry.id, branch), index, branch, entry.depth + 1, 0});
        }
    }
    for (size_t index = entries.size() - 1; index > 0; --index) {
        int& end = entries[entries[index].parent].end;
        end = std::max(end, entries[index].end);
    }
    layout_ = layout;
    entries_ = entries;
}

int Outline::depth() const {
    return std::ranges::max_element(entries_, {}, &Entry::depth)->depth;
}

std::vector<int> Outline::children(int index) const {
    std::vector<int> all;
    all.reserve(node(index).children.size());
    for (int child = index + 1; child < entries_[index].end; child = entries_[child].end)
        all.push_back(child);
    return all;
}

Path Outline::path(int index) const {
    Path path(entries_[index].depth);
    for (; index > 0; index = entries_[index].parent)
        path[entries_[index].depth - 1] = entries_[index].branch;
    return path;
}

int Outline::indexOf(const Path& path) const {
    int index = 0;
    for (const int branch : path) {
        if (size_t(branch) >= node(index).children.size())
            return -1;
        index = children(index)[branch];
    }
    return index;
}

Tree Outline::rebuilt(const std::function<NodePtr(int, NodePtr)>& change) const {
    std::vector<std::shared_ptr<Node>> copies(entries_.size());
    for (int index = size() - 1;; --index) {
        const Entry& entry = entries_[index];
        NodePtr result = change(index, copies[index] ? std::move(copies[index]) : entry.node);
        if (index == 0)
            return Tree(std::move(result));
        if (result == entry.node)
            continue;
        if (!copies[entry.parent])
            copies[entry.parent] = std::make_shared<Node>(node(entry.parent));
        copies[entry.parent]->children[entry.branch] = std::move(result);
    }
}

Tree Outline::collapsed(const std::function<bool(int)>& chosen, Stop reason) const {
    return rebuilt(
        [&](int index, const NodePtr& node) { return !node->isLeaf() && chosen(index) ? node->asLeaf(reason) : node; });
}

} // namespace espalier
