#pragma once

#include "core/data/table.h"

namespace espalier {

// The column that an analyst most probably wants to predict, by its name, its values and its place. Empty if no
// column but the excluded ones varies.
QString likelyTarget(const Table& table, const QStringList& excluded = {});

} // namespace espalier
