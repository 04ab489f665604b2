#pragma once

#include "core/data/column.h"

namespace espalier {

// Gives each number's rank among the distinct ones (NaN: MissingCode), and leaves those, ascending, in `numbers`.
Buffer<Code> rankCode(std::vector<double>& numbers);

} // namespace espalier
