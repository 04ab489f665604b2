#pragma once

#include "core/search/candidate.h"
#include "core/tree/node.h"

class QColor;
class QPainter;
class QRectF;

namespace espalier {

// A row of a count table as a bar of classes, or as the colour of its mean against the node's.
void drawCounts(QPainter& painter, const QRectF& rect, Counts counts, double centre, const Stats& node);
QColor meanColor(Counts counts, double centre, const Stats& node);

} // namespace espalier
