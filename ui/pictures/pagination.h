#pragma once

#include "ui/pictures/part_cutter.h"

namespace espalier {

// An overview on a copy of `blank`, then the subtrees that it folds, packed into `area` on further copies, numbered
// and linked both ways. The cutter must be a paged one for that area.
std::vector<PictureSheet> paginate(PartCutter& cutter, const Outline& outline, int top, const PictureSheet& blank,
                                   const QRectF& area);

} // namespace espalier
