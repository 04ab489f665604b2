#include "core/search/entries.h"

#include "core/base/loops.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace espalier {

void sortEntries(Buffer<Entry>& entries) {
    if (entries.size() < 48) {
        std::ranges::sort(entries, {}, [](Entry entry) { return uint64_t(entry.code) << 32 | entry.position; });
        return;
    }
    Code least = MissingCode;
    Code beyond = 0;
    for (const Entry entry : entries) {
        least = std::min(least, entry.code);
        beyond = std::max(beyond, entry.code + 1); // a missing code wraps round to 0
    }
    if (beyond == 0)
        return;
    const int bits = std::bit_width(beyond - least);
    const int widest = std::clamp(int(std::bit_width(entries.size())), 6, 11);
    const int passes = (bits + widest - 1) / widest;
    const int digitBits = (bits + passes - 1) / passes;
    Buffer<Entry> other(entries.size());
    Buffer<uint32_t> counts(size_t(1) << digitBits);
    for (int pass = 0; pass < passes; ++pass) {
        const auto digit = [=, from = entries.data(), shift = pass * digitBits, mask = (1U << digitBits) - 1](
                               size_t i) { return ((std::min(from[i].code, beyond) - least) >> shift) & mask; };
        std::ranges::fill(counts, 0);
        uint32_t* next = counts.data();
        forEachFetched<4>(entries.size(), digit, [=](size_t, Code value) { ++next[value]; });
        std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), uint32_t(0));
        forEachFetched<4>(
            entries.size(), [&](size_t i) { return next[digit(i)]++; },
            [from = entries.data(), to = other.data()](size_t i, uint32_t place) { to[place] = from[i]; });
        entries.swap(other);
    }
}

std::span<const Entry> knownPart(std::span<const Entry> sorted) {
    if (sorted.empty() || sorted.back().code != MissingCode)
        return sorted;
    return {sorted.begin(), std::ranges::lower_bound(sorted, MissingCode, {}, &Entry::code)};
}

} // namespace espalier
