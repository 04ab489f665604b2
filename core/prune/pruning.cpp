#include "core/prune/pruning.h"

#include "core/prune/risk.h"

#include <algorithm>
#include <queue>

namespace espalier {

std::shared_ptr<Pruning> Pruning::of(const Learner& learner) {
    std::shared_ptr<Pruning> own = learner.method().pruning(learner);
    return own ? own : std::make_shared<Pruning>(learner);
}

std::vector<int> postOrder(const Outline& outline) {
    std::vector<int> order(outline.size());
    for (int index = 0; index < outline.size(); ++index)
        order[outline[index].end - 1 - outline[index].depth] = index;
    return order;
}

Tree pruneBottomUp(const Outline& outline, const BottomUpRule& rule, std::vector<Verdict>* verdicts) {
    std::vector<SubtreeSums> sums(outline.size());
    std::vector<char> pruned(outline.size());
    for (const int index : postOrder(outline)) {
        const Node& node = outline.node(index);
        SubtreeSums& own = sums[index];
        if (!node.isLeaf()) {
            own.cost += rule.testCost ? rule.testCost(index) : 0;
            const auto [asLeaf, asSubtree] = rule.compare(index, own);
            const bool wanted =
                rule.overrule ? rule.overrule(index) : asLeaf <= asSubtree + 1e-11 * std::abs(asSubtree);
            pruned[index] = char(wanted && !node.pinned);
            using enum Verdict::Outcome;
            if (verdicts)
                verdicts->push_back({outline.path(index),
                                     asLeaf,
                                     asSubtree,
                                     {},
                                     !wanted       ? Kept
                                     : node.pinned ? Protected
                                                   : Pruned});
        }
        if (node.isLeaf() || pruned[index] != 0)
            own = {rule.leafCost(index), errorsOf(node.stats), node.isEmpty() ? 0 : 1};
        if (index > 0) {
            SubtreeSums& parent = sums[outline[index].parent];
            parent = {parent.cost + own.cost, parent.errors + own.errors, parent.leaves + own.leaves};
        }
    }
    return outline.collapsed([&](int index) { return pruned[index] != 0; });
}

// Exact weakest-link pruning in one pass: a node takes in the links below it that are stronger than it is.
std::vector<double> Pruning::complexities(const Outline& outline, double /*floor*/) const {
    struct Link {
        double saved;
        double leaves;

        double strength() const { return saved / std::max(leaves, 1.0); }
        bool operator<(const Link& other) const { return strength() < other.strength(); }
    };
    const std::vector<double> risks = Risk(learner_.method()).ofEach(outline);
    std::vector<double> complexity(outline.size());
    std::vector<std::priority_queue<Link>> links(outline.size());
    for (int index = outline.size() - 1; index >= 0; --index) {
        if (outline.node(index).isLeaf())
            continue;
        if (outline.node(index).pinned) {
            complexity[index] = Infinity;
            continue;
        }
        Link own{risks[index], -1};
        std::priority_queue<Link>& below = links[index];
        for (const int child : outline.children(index)) {
            own.saved -= risks[child];
            own.leaves += outline.node(child).isEmpty() ? 0 : 1;
            if (links[child].size() > below.size())
                below.swap(links[child]);
            for (; !links[child].empty(); links[child].pop())
                below.push(links[child].top());
            links[child] = {};
        }
        own.saved = own.saved > 1e-12 * risks[index] ? own.saved : 0;
        for (; !below.empty() && own < below.top(); below.pop())
            own = {own.saved + below.top().saved, own.leaves + below.top().leaves};
        complexity[index] = own.strength();
        below.push(own);
    }
    return complexity;
}

Tree Pruning::byComplexity(const Tree& tree, double threshold, double floor, const PruneJob& job) const {
    const Outline outline(tree);
    const std::vector<double> risks = Risk(learner_.method()).ofEach(outline);
    const std::vector<double> complexity = complexities(outline, floor);
    const auto compare = [&](int index, const SubtreeSums& below) {
        return std::pair(risks[index], below.cost + threshold * (below.leaves - 1));
    };
    return pruneBottomUp(outline,
                         {.leafCost = [&](int index) { return risks[index]; },
                          .compare = compare,
                          .overrule = [&](int index) { return complexity[index] <= threshold * (1 + 1e-10); }},
                         job.verdicts);
}

} // namespace espalier
