#pragma once

#include "ui/diagram/ink.h"
#include "ui/diagram/layout.h"

namespace espalier {

// What differs from one frame to the next. The defaults suit a picture.
struct TreeFrame {
    double zoom = 1;        // chooses the level of detail
    QRectF visible;         // in the layout's coordinates; null for all of it
    double enlargement = 1; // of letters that keep their size on the screen, as for a projector
    // While nodes glide, by index: how far each is from its place, and how pale it still is.
    std::vector<QPointF> shifts;
    std::vector<double> fades;
    QHash<NodeId, QString> feet; // in place of "+42 leaves"
};

// The one painter, for the screen and for every picture. It draws in the layout's coordinates.
void paintTree(Canvas& canvas, const TreeLayout& layout, const Ink& ink, const Marks& marks = {},
               const TreeFrame& frame = {});

} // namespace espalier
