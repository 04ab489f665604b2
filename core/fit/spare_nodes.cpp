#include "core/fit/spare_nodes.h"

#include "core/tree/routing.h"

#include <algorithm>

namespace espalier {
namespace {

size_t countBefore(const Rows& rows, RowId row) {
    return std::ranges::lower_bound(rows.ids, row) - rows.ids.begin();
}

} // namespace

SpareNodes::SpareNodes(const Node& parent, const Rows& rows, RowId firstNew, const Dataset& data)
    : firstNew_(firstNew) {
    Rows earlier = rows;
    earlier.ids.resize(countBefore(rows, firstNew));
    earlier.weights.resize(std::min(earlier.weights.size(), earlier.size()));
    addChildren(parent, earlier, data);
}

void SpareNodes::addChildren(const Node& parent, const Rows& rows, const Dataset& data) {
    std::vector<Rows> parts = route(*parent.split, data, rows, Purpose::Growing).apply(rows);
    for (size_t branch = 0; branch < parts.size(); ++branch) {
        if (parts[branch].empty())
            continue;
        const RowId first = parts[branch].ids.front();
        byFirstRow_.emplace(first, Spare{parent.children[branch], std::move(parts[branch])});
    }
}

std::shared_ptr<const SpareNodes> SpareNodes::belowTestsOn(int attribute, const Dataset& data) const {
    auto below = std::make_shared<SpareNodes>(firstNew_);
    for (const auto& [first, spare] : byFirstRow_)
        if (spare.node->split && spare.node->split->test.attribute == attribute)
            below->addChildren(*spare.node, spare.rows, data);
    return below->byFirstRow_.empty() ? nullptr : below;
}

NodePtr SpareNodes::find(const Rows& rows) const {
    const size_t earlier = countBefore(rows, firstNew_);
    if (earlier == 0)
        return nullptr;
    for (auto [at, end] = byFirstRow_.equal_range(rows.ids.front()); at != end; ++at) {
        const Rows& had = at->second.rows;
        bool same = had.size() == earlier;
        for (size_t position = 0; same && position < earlier; ++position)
            same = had.ids[position] == rows.ids[position] && had.weight(position) == rows.weight(position);
        if (same)
            return at->second.node;
    }
    return nullptr;
}

} // namespace espalier
