#pragma once

#include "ui/diagram/ink.h"
#include "ui/diagram/layout.h"

namespace espalier {

// Where nodes are too small for text, names the tests that have room around them, as a map names its cities.
// `pixel` is the length of one on the screen, and `selected` an item or −1.
void paintSignposts(Canvas& canvas, const TreeLayout& layout, const Ink& ink, const QRectF& visible, double pixel,
                    int selected);

} // namespace espalier
