#include "core/search/median_ceiling.h"

#include <algorithm>

namespace espalier {
namespace {

constexpr size_t StratumCount = 32;

// A set of rows, summed within each stratum.
class Strata {
public:
    void add(size_t stratum, double weight, double target) {
        sums_[stratum].weight += weight;
        sums_[stratum].targets += weight * target;
    }

    Strata& operator+=(const Strata& other) {
        for (size_t stratum = 0; stratum < StratumCount; ++stratum) {
            sums_[stratum].weight += other.sums_[stratum].weight;
            sums_[stratum].targets += other.sums_[stratum].targets;
        }
        return *this;
    }

    // At least the purity of the rows themselves.
    double purity() const {
        double half = 0;
        for (const Sums& sums : sums_)
            half += sums.weight / 2;
        if (half <= 0)
            return 0;
        size_t middle = 0;
        while (middle + 1 < StratumCount && (half -= sums_[middle].weight) > 0)
            ++middle;
        const double median = sums_[middle].targets / sums_[middle].weight;
        double deviation = 0;
        for (const Sums& sums : sums_)
            deviation += std::abs(sums.targets - sums.weight * median);
        return -deviation;
    }

private:
    struct Sums {
        double weight = 0;
        double targets = 0;
    };
    std::array<Sums, StratumCount> sums_{};
};

// The most purity that a cut can give two sides that start with these rows. A bin of several values is left out of
// both sides, which stands for every cut within it.
double bestCutPurity(std::span<const Strata> bins, std::span<const Code> firstCodes, Strata low, Strata high) {
    std::vector<double> from(bins.size() + 1, high.purity());
    for (size_t bin = bins.size(); bin-- > 0;)
        from[bin] = (high += bins[bin]).purity();
    double best = -Infinity;
    for (size_t bin = 0; bin < bins.size(); low += bins[bin++]) {
        const bool isOneValue = firstCodes[bin + 1] - firstCodes[bin] == 1;
        best = std::max(best, low.purity() + from[isOneValue ? bin : bin + 1]);
    }
    return best;
}

} // namespace

MedianCeiling::MedianCeiling(const TargetOrder& order) : node_(order.node()), stratumAt_(node_.size()) {
    const size_t length = node_.size() / StratumCount + 1;
    for (size_t first = 0; first < node_.size(); first += length)
        for (const Entry entry : order.entries().subspan(first, std::min(length, node_.size() - first)))
            stratumAt_[entry.position] = uint8_t(first / length);
}

double MedianCeiling::of(int attribute, TestKind kind, const Scorer& scorer) const {
    const Column& column = node_.column(attribute);
    const Bins& binned = node_.data().bins();
    const std::span<const Code> firstCodes = binned.firstCodes(attribute);
    const size_t binCount = firstCodes.size() - 1;
    const bool isCut = kind == TestKind::Inequality && column.field().isOrdered();
    if (!isCut && binCount < column.codeCount())
        return Infinity;

    std::vector<Strata> bins(binCount + 1);
    const Rows& rows = node_.rows();
    forEachFetched(
        rows.size(), [ids = rows.ids.data(), binOf = binned.ofRows(attribute)](size_t at) { return binOf[ids[at]]; },
        [&](size_t at, size_t bin) {
            bins[bin].add(stratumAt_[at], rows.weight(at), node_.targets()[at] - node_.centre());
        });
    const Strata joining = scorer.missingRowsJoin() ? bins.back() : Strata();
    bins.pop_back();

    double purity = 0;
    if (isCut) {
        purity = bestCutPurity(bins, firstCodes, joining, {});
        if (scorer.missingRowsJoin())
            purity = std::max(purity, bestCutPurity(bins, firstCodes, {}, joining));
    } else {
        purity = joining.purity();
        for (const Strata& value : bins)
            purity += value.purity();
    }
    return scorer.score(purity, 0);
}

} // namespace espalier
