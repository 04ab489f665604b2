#pragma once

#include "core/data/column.h"

#include <atomic>
#include <mutex>

namespace espalier {

// Each column's codes in at most 255 runs with about as many rows each, and one byte per cell that names its run.
// The number of runs stands for missing.
class Bins {
public:
    static constexpr int MostRuns = 255;

    // Neighbouring attributes row by row, so that counting a node fetches each row once and not once for each
    // attribute.
    struct Block {
        size_t first;
        size_t width;
        const uint8_t* cells;
    };

    explicit Bins(std::span<const ColumnPtr> columns);

    // One more than there are runs.
    std::span<const Code> firstCodes(int attribute) const { return firstCodes_[attribute]; }
    const uint8_t* ofRows(int attribute) const { return byColumn_.data() + attribute * rowCount_; }
    std::span<const Block> blocks() const { return blocks_; }

private:
    size_t rowCount_;
    std::vector<std::vector<Code>> firstCodes_;
    Buffer<uint8_t> byColumn_;
    Buffer<uint8_t> byRow_;
    std::vector<Block> blocks_;
};

// Bins that are made on first use. A copy starts empty, since it may come to stand for other columns.
class LazyBins {
public:
    LazyBins() = default;
    LazyBins(const LazyBins& /*other*/) {}
    LazyBins& operator=(const LazyBins&) = delete;

    const Bins& of(std::span<const ColumnPtr> columns) const;
    const Bins* ifMade() const { return made_; }

private:
    mutable std::mutex making_;
    mutable std::unique_ptr<const Bins> bins_;
    mutable std::atomic<const Bins*> made_ = nullptr;
};

} // namespace espalier
