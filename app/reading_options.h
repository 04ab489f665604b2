#pragma once

#include "app/command.h"
#include "core/io/read_options.h"

namespace espalier {

// The options of every command that reads a table.
Options readingOptions();
// Those that were given, laid over earlier choices: a project's, say. The caller sets the target.
ReadOptions readOptionsFrom(const Arguments& arguments, ReadOptions options = {});

} // namespace espalier
