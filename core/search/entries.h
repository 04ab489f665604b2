#pragma once

#include "core/data/column.h"

namespace espalier {

// A row of a node in one attribute's order.
struct Entry {
    Code code;
    uint32_t position;
};

// Stable, with the missing codes last.
void sortEntries(Buffer<Entry>& entries);

// Of sorted entries, those whose value is known.
std::span<const Entry> knownPart(std::span<const Entry> sorted);

} // namespace espalier
