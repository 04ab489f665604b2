#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace espalier {

// One row of a count table: the number of rows, their weight, and then either the weight of each class, or the
// weighted sum and sum of squares of the target about some centre.
using Counts = std::span<const double>;
inline constexpr int RowsCell = 0;
inline constexpr int WeightCell = 1;
inline constexpr int FirstClassCell = 2;
inline constexpr int SumCell = 2;
inline constexpr int SquaresCell = 3;

inline Counts classWeights(Counts counts) {
    return counts.subspan(FirstClassCell);
}

inline void addCounts(std::span<double> into, Counts counts, double times = 1) {
    for (size_t cell = 0; cell < counts.size(); ++cell)
        into[cell] += times * counts[cell];
}

// Counts per value, bucket or branch. This is all that a criterion sees of the data.
class CountTable {
public:
    CountTable() = default;
    CountTable(size_t size, int width) : width_(width), cells_(size * width) {}

    int size() const { return int(uint32_t(cells_.size()) / uint32_t(width_)); }
    int width() const { return width_; }
    Counts operator[](size_t row) const { return {cells_.data() + row * width_, size_t(width_)}; }
    std::span<double> operator[](size_t row) { return {cells_.data() + row * width_, size_t(width_)}; }
    double weight(size_t row) const { return cells_[row * width_ + WeightCell]; }
    std::span<double> cells() { return cells_; }
    Counts cells() const { return cells_; }

    void resize(size_t size) { cells_.resize(size * width_); }
    void append(Counts counts) { cells_.insert(cells_.end(), counts.begin(), counts.end()); }
    std::vector<double> total() const {
        std::vector<double> sum(width_);
        for (int row = 0; row < size(); ++row)
            addCounts(sum, (*this)[row]);
        return sum;
    }
    // Sums the rows by group; a negative group is left out.
    CountTable grouped(std::span<const int> groupOf, int groupCount) const {
        CountTable groups(groupCount, width_);
        for (int row = 0; row < size(); ++row)
            if (groupOf[row] >= 0)
                addCounts(groups[groupOf[row]], (*this)[row]);
        return groups;
    }

private:
    int width_ = 1;
    std::vector<double> cells_;
};

} // namespace espalier
