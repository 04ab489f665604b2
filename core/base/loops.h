#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

// Loops over many rows, arranged so that the processor can overlap their steps.
namespace espalier {

// Folds term(0) … term(count − 1) in several strands, so that one step need not wait for the last.
template <class Term, class Join>
double foldOver(size_t count, double start, Term term, Join join) {
    constexpr size_t Strands = 8;
    size_t i = 0;
    double all = start;
    if (count >= Strands) {
        std::array<double, Strands> strands{};
        strands.fill(start);
        for (; i + Strands <= count; i += Strands)
            for (size_t strand = 0; strand < Strands; ++strand)
                strands[strand] = join(strands[strand], term(i + strand));
        for (const double strand : strands)
            all = join(all, strand);
    }
    for (; i < count; ++i)
        all = join(all, term(i));
    return all;
}

template <class Term>
double sumOver(size_t count, Term term) {
    return foldOver(count, 0, term, [](double a, double b) { return a + b; });
}

// Calls use(i, fetch(i)) in order, but fetches several first, so that no fetch waits for an earlier use's store.
template <size_t Batch = 8, class Fetch, class Use>
[[gnu::always_inline]] inline void forEachFetched(size_t count, Fetch fetch, Use use) {
    size_t i = 0;
    for (std::array<decltype(fetch(i)), Batch> batch{}; i + Batch <= count; i += Batch) {
#pragma GCC unroll 8
        for (size_t k = 0; k < Batch; ++k)
            batch[k] = fetch(i + k);
#pragma GCC unroll 8
        for (size_t k = 0; k < Batch; ++k)
            use(i + k, batch[k]);
    }
    for (; i < count; ++i)
        use(i, fetch(i));
}

// Calls use(i) in order where flag(i), which is 0 or 1, is set. For flags that are seldom set.
template <class Flag, class Use>
void forEachFlagged(size_t count, Flag flag, Use use) {
    constexpr size_t Batch = 32;
    size_t i = 0;
    for (; i + Batch <= count; i += Batch) {
        uint32_t flags = 0;
#pragma GCC unroll 32
        for (size_t k = 1; k <= Batch; ++k)
            flags = 2 * flags + flag(i + Batch - k);
        for (; flags != 0; flags &= flags - 1)
            use(i + std::countr_zero(flags));
    }
    for (; i < count; ++i)
        if (flag(i) != 0)
            use(i);
}

} // namespace espalier
