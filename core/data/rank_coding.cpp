#include "core/data/rank_coding.h"

#include "core/base/loops.h"
#include "core/base/vectorised.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace espalier {
namespace {

constexpr uint64_t SignBit = uint64_t(1) << 63;

// An integer that orders as the double does. Adding zero turns −0 into 0.
uint64_t keyOf(double number) {
    const auto bits = std::bit_cast<uint64_t>(number + 0.0);
    return bits ^ (uint64_t(int64_t(bits) >> 63) | SignBit);
}

double numberOf(uint64_t key) {
    return std::bit_cast<double>((key & SignBit) != 0 ? key ^ SignBit : ~key);
}

// As std::upper_bound, but with no branch to mispredict.
Code countUpTo(std::span<const uint64_t> ascending, uint64_t key) {
    size_t first = 0;
    for (size_t left = ascending.size(); left > 1; left -= left / 2)
        first += left / 2 * size_t(ascending[first + left / 2] <= key);
    return Code(first + size_t(ascending[first] <= key));
}

// Slices of the range of keys with about as many rows each, few enough to be written to side by side.
class Slices {
public:
    explicit Slices(std::span<const double> numbers) {
        constexpr size_t SampledPerSlice = 8;
        const size_t wanted = std::min<size_t>(numbers.size() / 2048 + 1, 1024);
        std::vector<uint64_t> sample;
        for (size_t row = 0; row < numbers.size(); row += numbers.size() / (wanted * SampledPerSlice) + 1)
            if (!std::isnan(numbers[row]))
                sample.push_back(keyOf(numbers[row]));
        if (sample.empty())
            sample.push_back(0);
        std::ranges::sort(sample);
        low_ = sample.front();
        high_ = sample.back();
        shift_ = std::max(0, int(std::bit_width(high_ - low_)) - std::min(19, int(std::bit_width(wanted)) + 10));
        // A value that fills a slice gets one to itself.
        for (size_t i = SampledPerSlice; i < sample.size(); i += SampledPerSlice)
            if (ends_.empty() || sample[i] >= ends_.back())
                ends_.push_back(!ends_.empty() && sample[i] == ends_.back() ? sample[i] + 1 : sample[i]);
        for (uint16_t passed = 0; const uint64_t end : ends_)
            endsBelowCell_.resize(cellOf(end) + 1, passed++);
        endsBelowCell_.resize(cellOf(high_) + 2, uint16_t(ends_.size()));
    }

    Code count() const { return Code(ends_.size() + 1); }
    // Each number's slice; count() for NaN.
    void find(std::span<const double> numbers, Code* slices) const {
        const uint64_t* ends = ends_.data();
        for (const Code missing = count(); const double number : numbers) {
            const uint64_t key = keyOf(number);
            const uint16_t* below = &endsBelowCell_[cellOf(key)];
            Code slice = below[0];
            // A cell's only end is as good at the cell's own end.
            if (below[1] - below[0] > 1 && !std::isnan(number)) [[unlikely]]
                slice = below[0] + countUpTo({ends + below[0], ends + below[1]}, key);
            *slices++ = std::max(slice, missing * Code(std::isnan(number)));
        }
    }

private:
    size_t cellOf(uint64_t key) const { return (std::min(std::max(key, low_), high_) - low_) >> shift_; }

    uint64_t low_;
    uint64_t high_;
    int shift_;
    std::vector<uint64_t> ends_;
    std::vector<uint16_t> endsBelowCell_;
};

// Ranks keys without sorting them. Each sets a bit in a map far finer than they are dense, and its rank is the number
// of bits set below. The few keys that share a bit with another are sorted and merged in.
class SliceRanker {
public:
    explicit SliceRanker(size_t longest)
        : bits_(2 * longest + 1), setBelow_(bits_.size()), distinct_(longest + 1), clashes_(longest) {}

    // Replaces each key by its rank, counted from `first`, and writes the distinct numbers from numbers[first] on.
    // Returns the next rank.
    Code rank(std::span<uint64_t> keys, Code first, double* numbers) {
        const auto [count, clashCount] = rankByBits(keys);
        const std::span clashes(clashes_.data(), clashCount);
        std::ranges::sort(clashes, {}, &Clash::key);
        Code next = first;
        auto clash = clashes.begin();
        const auto takeClashesBelow = [&](uint64_t key) {
            for (uint64_t previous = 0; clash != clashes.end() && clash->key < key; ++clash) {
                next += std::exchange(previous, clash->key) != clash->key ? 1 : 0;
                numbers[next - 1] = numberOf(previous);
                clash->rank = next - 1;
            }
        };
        for (uint64_t& key : std::span(distinct_.data(), count)) {
            takeClashesBelow(key);
            numbers[next] = numberOf(key);
            key = next++;
        }
        takeClashesBelow(UINT64_MAX);
        for (uint64_t& key : keys)
            key = distinct_[key];
        for (const Clash& each : clashes)
            keys[each.index] = each.rank;
        return next;
    }

private:
    struct Clash {
        uint64_t key;
        uint32_t index;
        Code rank;
    };

    // Leaves in each key the place of its bit among those set. Returns how many are set, and how many keys clash.
    ESPALIER_VECTORISED std::pair<size_t, size_t> rankByBits(std::span<uint64_t> keys) noexcept {
        // Signed, because vector units compare only so.
        auto least = INT64_MAX;
        auto greatest = INT64_MIN;
        for (const uint64_t key : keys) {
            least = std::min(least, int64_t(key ^ SignBit));
            greatest = std::max(greatest, int64_t(key ^ SignBit));
        }
        const uint64_t low = uint64_t(least) ^ SignBit;
        const uint64_t range = uint64_t(greatest) - uint64_t(least);
        const int shift = std::max(0, int(std::bit_width(range)) - int(std::bit_width(keys.size() * 32)));
        const std::span bits(bits_.data(), (range >> shift) / 64 + 1);
        std::ranges::fill(bits, 0);
        for (const uint64_t key : keys)
            bits[((key - low) >> shift) / 64] |= uint64_t(1) << ((key - low) >> shift) % 64;
        uint32_t count = 0;
        uint32_t* setBelow = setBelow_.data();
        for (size_t word = 0; word < bits.size(); ++word) {
            setBelow[word] = count;
            count += std::popcount(bits[word]);
        }
        uint64_t* distinct = distinct_.data();
        std::fill_n(distinct, count, 0);
        Clash* clash = clashes_.data();
        for (uint32_t index = 0; index < keys.size(); ++index) {
            const uint64_t key = keys[index];
            const uint64_t bit = (key - low) >> shift;
            const uint32_t place = setBelow[bit / 64] + std::popcount(bits[bit / 64] << (63 - bit % 64)) - 1;
            keys[index] = place;
            // One comparison for "neither vacant nor this key", since which of the two it is cannot be foreseen.
            if (std::min(distinct[place], distinct[place] ^ key) != 0) [[unlikely]]
                *clash++ = {key, index};
            else
                distinct[place] = key;
        }
        return {count, clash - clashes_.data()};
    }

    Buffer<uint64_t> bits_;
    Buffer<uint32_t> setBelow_;
    Buffer<uint64_t> distinct_;
    Buffer<Clash> clashes_;
};

// Deals the numbers to slices, ranks each slice in cache, and collects the ranks in the order in which they were dealt.
void rankBySlices(std::vector<double>& numbers, Buffer<Code>& codes) {
    const Slices slices(numbers);
    slices.find(numbers, codes.data());
    std::vector<uint32_t> starts(slices.count() + 2);
    const auto sliceOf = [of = codes.data()](size_t row) { return of[row]; };
    forEachFetched(codes.size(), sliceOf, [counts = starts.data() + 1](size_t, Code slice) { ++counts[slice]; });
    SliceRanker ranker(*std::max_element(starts.begin(), starts.end() - 1));
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    constexpr size_t Ahead = 16;
    Buffer<uint64_t> memory(numbers.size() + Ahead);
    uint64_t* dealt = memory.data();
    std::vector<uint32_t> next = starts;
    const auto placeOf = [=, after = next.data()](size_t row) { return dealt + after[sliceOf(row)]++; };
    forEachFetched(codes.size(), placeOf, [from = numbers.data()](size_t row, uint64_t* place) {
        __builtin_prefetch(place + Ahead, 1);
        *place = keyOf(from[row]);
    });
    Code distinct = 0;
    for (Code slice = 0; slice < slices.count(); ++slice)
        if (starts[slice] < starts[slice + 1])
            distinct = ranker.rank({dealt + starts[slice], dealt + starts[slice + 1]}, distinct, numbers.data());
    std::fill(dealt + starts[slices.count()], dealt + numbers.size(), MissingCode);
    std::ranges::copy(starts, next.begin());
    forEachFetched(codes.size(), placeOf, [to = codes.data()](size_t row, const uint64_t* place) {
        __builtin_prefetch(place + Ahead);
        to[row] = Code(*place);
    });
    numbers.resize(distinct);
}

// For the many columns with few distinct values. Gives up as soon as there are too many.
bool rankByHashing(std::vector<double>& numbers, Buffer<Code>& codes) {
    const int bits = std::clamp(int(std::bit_width(numbers.size())) - 2, 4, 16);
    const size_t slotCount = size_t(1) << bits;
    std::vector<uint64_t> keys(slotCount); // no number has the key 0
    std::vector<Code> used;
    for (size_t row = 0; row < numbers.size(); ++row) {
        if (std::isnan(numbers[row])) {
            codes[row] = Code(slotCount);
            continue;
        }
        const uint64_t key = keyOf(numbers[row]);
        size_t slot = ((key ^ (key >> 32)) * 0x9E3779B97F4A7C15) >> (64 - bits);
        while (keys[slot] != key && keys[slot] != 0)
            slot = (slot + 1) & (slotCount - 1);
        if (keys[slot] == 0) {
            if (used.size() >= slotCount / 4)
                return false;
            keys[slot] = key;
            used.push_back(Code(slot));
        }
        codes[row] = Code(slot);
    }
    std::ranges::sort(used, {}, [&](Code slot) { return keys[slot]; });
    std::vector<Code> rankOf(slotCount + 1, MissingCode);
    numbers.resize(used.size());
    for (Code rank = 0; rank < used.size(); ++rank) {
        rankOf[used[rank]] = rank;
        numbers[rank] = numberOf(keys[used[rank]]);
    }
    for (Code& code : codes)
        code = rankOf[code];
    return true;
}

} // namespace

Buffer<Code> rankCode(std::vector<double>& numbers) {
    Buffer<Code> codes(numbers.size());
    if (!rankByHashing(numbers, codes))
        rankBySlices(numbers, codes);
    releaseSpareRoom(numbers);
    return codes;
}

} // namespace espalier
