#include "ui/plots/count_bars.h"

#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

#include <QPainter>

namespace espalier {

QColor meanColor(Counts counts, double centre, const Stats& node) {
    const double mean = centre + counts[SumCell] / counts[WeightCell];
    const double spread = std::sqrt(node.variance);
    const double position = spread > 0 ? std::clamp(0.5 + (mean - node.mean) / (3 * spread), 0.0, 1.0) : 0.5;
    // On a dark ground, as in the diagram, lighter means more.
    return sequentialColor(Theme::current().dark ? 0.8 * (1 - position) : position);
}

void drawCounts(QPainter& painter, const QRectF& rect, Counts counts, double centre, const Stats& node) {
    if (counts[WeightCell] <= 0)
        return;
    if (node.counts.empty())
        painter.fillRect(rect, meanColor(counts, centre, node));
    else
        drawClassBar(painter, rect, classWeights(counts));
}

} // namespace espalier
