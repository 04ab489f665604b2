#pragma once

#include "core/search/node_data.h"

namespace espalier {

struct SurrogateRules {
    int most = 5;
    int leadBranch = 0;
    // A nominal surrogate must disagree with the test on two rows or more.
    bool needsDissent = false;
};

// The tests on other attributes that best imitate a two-way test, best first. `data` is what rows are routed by.
std::vector<Surrogate> findSurrogates(const NodeData& node, const Test& test, const Dataset& data,
                                      std::span<const int> attributes, const SurrogateRules& rules);

} // namespace espalier
