#include "core/base/deal.h"

#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace espalier {
namespace {

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

// For each set of a vector's eight lanes, their numbers in order.
constexpr auto LanesOfSet = [] {
    std::array<uint64_t, 256> table{};
    for (size_t set = 0; set < table.size(); ++set)
        for (int lane = 7; lane >= 0; --lane)
            if (((set >> lane) & 1) != 0)
                table[set] = table[set] << 8 | lane;
    return table;
}();

template <class T>
[[gnu::target("avx2")]] void storeLanes(__m256i lanes, unsigned set, T*& to) {
    const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(int64_t(LanesOfSet[set])));
    const __m256i packed = _mm256_permutevar8x32_epi32(lanes, order);
    if constexpr (sizeof(T) == 2)
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm_packus_epi32(_mm256_castsi256_si128(packed), _mm256_extracti128_si256(packed, 1)));
    else
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), packed);
    to += std::popcount(set) / (sizeof(T) == 8 ? 2 : 1);
}

// Returns how many items it has dealt. A double takes two lanes.
template <class T>
[[gnu::target("avx2")]] size_t dealByVectors(std::span<const T> items, const int* sides, T*& low, T*& high) {
    constexpr size_t Step = sizeof(T) == 8 ? 4 : 8;
    T* nextLow = low;
    T* nextHigh = high;
    size_t done = 0;
    for (; done + Step <= items.size(); done += Step) {
        const void* from = items.data() + done;
        const void* sidesFrom = sides + done;
        const __m256i lanes = sizeof(T) == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(static_cast<const __m128i*>(from)))
                                             : _mm256_loadu_si256(static_cast<const __m256i*>(from));
        const __m256i sideOfLane =
            sizeof(T) == 8
                ? _mm256_shuffle_epi32(_mm256_cvtepu32_epi64(_mm_loadu_si128(static_cast<const __m128i*>(sidesFrom))),
                                       0b10'10'00'00)
                : _mm256_loadu_si256(static_cast<const __m256i*>(sidesFrom));
        const auto highLanes = unsigned(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(sideOfLane, 31))));
        storeLanes(lanes, highLanes ^ 0xFF, nextLow);
        storeLanes(lanes, highLanes, nextHigh);
    }
    low = nextLow;
    high = nextHigh;
    return done;
}

// NOLINTEND(portability-simd-intrinsics)
#endif

} // namespace

template <class T>
void dealInTwo(std::span<const T> items, const int* sides, T* low, T* high) {
    size_t done = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        done = dealByVectors(items, sides, low, high);
#endif
    // Writing to both sides leaves nothing to mispredict.
    for (; done < items.size(); ++done) {
        *low = *high = items[done];
        low += 1 - sides[done];
        high += sides[done];
    }
}

template void dealInTwo(std::span<const uint16_t>, const int*, uint16_t*, uint16_t*);
template void dealInTwo(std::span<const uint32_t>, const int*, uint32_t*, uint32_t*);
template void dealInTwo(std::span<const double>, const int*, double*, double*);

} // namespace espalier
