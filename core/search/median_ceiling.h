#pragma once

#include "core/search/medians.h"

namespace espalier {

// Bounds what an attribute can score by the criterion `absolute`, in one pass over the rows and without sorting them.
// The targets are cut into strata. Moving each row to the mean of its stratum never raises a set's deviation from its
// median, and a table of bins by strata gives that lesser deviation for any run of bins.
class MedianCeiling {
public:
    explicit MedianCeiling(const TargetOrder& order);

    // No test of this kind scores more, nor does the test for a missing value. Infinity if no bound is known.
    // `scorer` must have been set up with this attribute's missing rows.
    double of(int attribute, TestKind kind, const Scorer& scorer) const;

private:
    const NodeData& node_;
    Buffer<uint8_t> stratumAt_; // by position
};

} // namespace espalier
