#pragma once

#include "core/tree/tree.h"

#include <optional>

namespace espalier {

// What a pruning rule made of one inner node, and the numbers that it compared.
struct Verdict {
    enum class Outcome { Kept, Pruned, Raised, Protected }; // Protected: the rule would prune, but may not
    Path path;
    double asLeaf = 0;
    double asSubtree = 0; // with any allowance added: the node is pruned if asLeaf is at most this
    std::optional<double> asRaised;
    Outcome outcome = Outcome::Kept;
};

} // namespace espalier
