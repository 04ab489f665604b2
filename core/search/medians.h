#pragma once

#include "core/search/two_way.h"

// The criterion `absolute`. A set's purity is minus its total deviation from its median, which counts cannot give.
namespace espalier {

// A node's rows in the order of their targets.
class TargetOrder {
public:
    explicit TargetOrder(const NodeData& node);

    const NodeData& node() const { return node_; }
    std::span<const Entry> entries() const { return entries_; }
    // Of the positions for which `inside` holds.
    double purity(const std::function<bool(uint32_t position)>& inside) const;
    // Of positions that are in the order of their targets.
    double purity(std::span<const uint32_t> positions) const;
    // Gives a scorer the purity of the rows that it scores.
    void setBase(Scorer& scorer, const std::function<bool(uint32_t position)>& isMissing) const;

private:
    const NodeData& node_;
    Buffer<Entry> entries_;
};

class MedianTwoWay : public TwoWay {
public:
    MedianTwoWay(const TargetOrder& order, int attribute, const ValueCounts& values, const Scorer& scorer);

    Outcome outcome() const override;
    std::vector<Outcome> prefixOutcomes(std::span<const int> order) const override;
    std::vector<std::vector<int>> promisingOrders(bool isRegression) const override;
    bool goesByCounts() const override { return false; }
    double finestPurity() const override;
    double effort() const override;

private:
    std::vector<double> puritiesWhileRemoving(std::span<const int> order, bool withMissing) const;
    // Of the values whose entry in `inside` is 1. The last entry is for the missing rows.
    double purityOf(std::span<const double> inside) const;
    void sumStretches() const;

    const TargetOrder& order_;
    std::vector<int> valueAt_;           // by position; −1 for a missing row
    std::vector<uint32_t> ranksByValue_; // the rows' places in the order of targets, value after value
    std::vector<uint32_t> firstOfValue_;

    // For finding a side's median without going through its rows. Made on first use.
    struct RankedRow {
        double weight;
        double target; // about the centre
        int value;
    };
    size_t stretch_;
    mutable std::vector<RankedRow> ranked_;
    // For each stretch of ranked rows and each value, what its rows before that stretch add up to.
    mutable std::vector<double> weightsBefore_;
    mutable std::vector<double> sumsBefore_;
};

} // namespace espalier
