#pragma once

#include "core/fit/work.h"

namespace espalier {

// The same trees and guidance in the numbers of another schema: attributes by name, categories and classes by text.
// The counts are still those of the old rows. A test that does not fit leaves an open node; that, and each rule that
// does not fit, is added to `lost` in words.
Work restated(const Work& work, const SchemaPtr& schema, QStringList* lost = nullptr);

// A project's trees on other rows: every test that still fits stays, and is counted anew. Each test, rule and setting
// that no longer applies is added to `lost`.
Work carriedOver(const Work& work, const Study& study, QStringList& lost, const Watch& watch = {});

} // namespace espalier
