#pragma once

#include "core/fit/work.h"
#include "ui/pictures/picture.h"

namespace espalier {

inline constexpr int MostSlideSplits = 500;

// A PDF with a page for the root, and one for each split. With rows, each split has its ranking beside it.
QByteArray slideBytes(const Work& work, const std::optional<Study>& study, const PictureOptions& options,
                      const Watch& watch);

} // namespace espalier
