#pragma once

#include "app/command.h"
#include "core/export/formats.h"

namespace espalier {

// What the export dialog offers for pictures, as options. DOT reads --direction and --depth too.
Options pictureOptions();
// The pictures and the HTML report, with those options bound.
ExportFormats pictureFormats(const Arguments& arguments);

} // namespace espalier
