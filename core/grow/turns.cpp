#include "core/grow/turns.h"

namespace espalier {

Fork Fork::of(const Candidate& candidate) {
    Fork fork{candidate.branches.size(), 0};
    for (int branch = 0; branch < fork.branches; ++branch)
        fork.filled += candidate.branches[branch][RowsCell] > 0 ? 1 : 0;
    return fork;
}

Fork Fork::of(const Node& node) {
    return {int(node.children.size()),
            int(std::ranges::count_if(node.children, [](const NodePtr& child) { return !child->isEmpty(); }))};
}

Stop TreeSize::limitReached() const {
    return limitAgainst({2, 2});
}

Stop TreeSize::limitAgainst(Fork fork) const {
    return fork.filled - 1 > settings_->maxLeaves - leaves_ ? Stop::MaxLeaves
           : fork.branches > settings_->maxNodes - nodes_   ? Stop::MaxNodes
                                                            : Stop::None;
}

double TreeSize::shareOfLimit() const {
    return std::max(double(leaves_) / settings_->maxLeaves, double(nodes_) / settings_->maxNodes);
}

void TreeSize::add(Fork fork) {
    leaves_ += std::max(fork.filled - 1, 0);
    nodes_ += fork.branches;
}

bool needsSearch(const Learner& learner, const TreeSize& size, Node& node, const Place& place, double budget) {
    Stop stop = learner.stopRule(node.stats, place, budget);
    stop = stop == Stop::None ? size.limitReached() : stop;
    node.stop = stop == Stop::None || learner.isCommanded(place) ? Stop::Open : stop;
    return node.isOpen();
}

} // namespace espalier
