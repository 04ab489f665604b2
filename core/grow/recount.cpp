#include "core/grow/growth.h"

#include <algorithm>

namespace espalier {

NodePtr recount(const Learner& learner, const NodePtr& subtree, Origin origin, const Watch& watch) {
    struct Task {
        const Node* old; // null for a branch that missing values have newly got
        NodeData data;
        Place place;
        const Node* parent;
        NodePtr* slot;
    };
    NodePtr result;
    std::vector<Task> tasks;
    tasks.push_back({subtree.get(), learner.nodeData(std::move(origin.rows)), origin.place, origin.parent, &result});
    while (!tasks.empty()) {
        watch.check();
        const Task task = std::move(tasks.back());
        tasks.pop_back();
        const std::shared_ptr<Node> node = learner.describe(task.data, task.parent);
        *task.slot = node;
        if (!task.old)
            continue;
        const Node& old = *task.old;
        node->stop = old.stop == Stop::Empty && !node->isEmpty() ? Stop::Pruned : old.stop;
        node->step = old.step;
        node->priority = old.priority;
        node->pinned = old.pinned;
        node->ownLabel = old.ownLabel;
        node->name = old.name;
        node->note = old.note;
        if (old.label >= 0 && (old.ownLabel || (old.isEmpty() && node->isEmpty())))
            node->label = old.label;
        if (old.isLeaf())
            continue;
        Candidate candidate = learner.assess(task.data, old.split->test);
        candidate.approximate = old.split->approximate;
        Learner::Divided divided = learner.divide(task.data, candidate, task.place);
        node->split = divided.split;
        node->children.resize(divided.children.size());
        for (size_t branch = 0; branch < node->children.size(); ++branch)
            tasks.push_back({branch < old.children.size() ? old.children[branch].get() : nullptr,
                             std::move(divided.children[branch]), task.place.below(candidate.attribute, int(branch)),
                             node.get(), &node->children[branch]});
    }
    return result;
}

Tree growAround(const Learner& learner, const Tree& pinned, const Watch& watch,
                const std::function<void(const Tree&)>& onGrowth) {
    Tree start(std::make_shared<Node>());
    if (!pinned.isNull() && pinned.root()->pinned) {
        const Outline outline(pinned);
        std::vector<int> steps;
        for (const Outline::Entry& entry : outline)
            if (entry.node->pinned && !entry.node->isLeaf())
                steps.push_back(entry.node->step);
        std::ranges::sort(steps);
        const Tree skeleton = outline.rebuilt([&](int, const NodePtr& node) -> NodePtr {
            if (!node->pinned || node->isLeaf())
                return std::make_shared<Node>();
            auto copy = std::make_shared<Node>(*node);
            copy->step = int(std::ranges::lower_bound(steps, node->step) - steps.begin());
            return copy;
        });
        start = Tree(recount(learner, skeleton.root(), Origin::root(learner), watch));
    }
    GrowthPlan plan = GrowthPlan::allOpen();
    plan.onGrowth = onGrowth;
    return learner.guidance().marked(grow(learner, start, Origin::root(learner), plan, watch));
}

Tree withEmptyNodesAsParents(const Tree& tree) {
    const Outline outline(tree);
    return outline.rebuilt([&](int index, const NodePtr& node) -> NodePtr {
        int source = index;
        while (source > 0 && outline.node(source).isEmpty())
            source = outline[source].parent;
        const Node& filled = outline.node(source);
        if (node->ownLabel || (node->label == filled.label && node->value == filled.value))
            return node;
        auto copy = std::make_shared<Node>(*node);
        copy->label = filled.label;
        copy->value = filled.value;
        return copy;
    });
}

} // namespace espalier
