#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace espalier {

// How many items of room dealInTwo needs after the last of each part.
inline constexpr size_t DealingSlack = 8;

// Copies the items whose side is 0 to `low` and those whose side is 1 to `high`, keeping their order.
// T is uint16_t, uint32_t or double.
template <class T>
void dealInTwo(std::span<const T> items, const int* sides, T* low, T* high);

} // namespace espalier
