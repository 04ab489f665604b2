#include "ui/tree_view/minimap.h"

#include <QPainter>

namespace espalier {
namespace {

constexpr QSizeF MinimapSize(168, 96);

Camera minimapCamera(const TreeStage& stage, const QRectF& rect) {
    return Camera::fitting(stage.layout()->bounds(), rect.adjusted(8, 8, -8, -8), 0.11);
}

} // namespace

QRectF Minimap::rect(const TreeStage& stage) {
    const QRectF& area = stage.area();
    if (!stage.overflows() || area.width() < 2 * MinimapSize.width() || area.height() < 2 * MinimapSize.height())
        return {};
    return {QPointF(area.left() + 12, area.bottom() - 12 - MinimapSize.height()), MinimapSize};
}

QPointF Minimap::toLayout(const TreeStage& stage, QPointF screenPoint) {
    return minimapCamera(stage, rect(stage)).toLayout(screenPoint);
}

void Minimap::paint(QPainter& painter, const TreeStage& stage, const Ink& ink) {
    const QRectF place = rect(stage);
    if (place.isNull())
        return;
    const Theme& theme = ink.theme();
    const double ratio = painter.device()->devicePixelRatioF();
    if (picture_.isNull() || picture_.devicePixelRatio() != ratio) {
        picture_ = QPixmap((MinimapSize * ratio).toSize());
        picture_.setDevicePixelRatio(ratio);
        picture_.fill(Qt::transparent);
        QPainter small(&picture_);
        PainterCanvas canvas(small);
        const QRectF whole(QPointF(), MinimapSize);
        canvas.box(whole.adjusted(0.5, 0.5, -0.5, -0.5), 6, theme.panel, {theme.line});
        const Camera camera = minimapCamera(stage, whole);
        small.setTransform(camera.transform());
        paintTree(canvas, *stage.layout(), ink, {}, {camera.zoom});
    }
    painter.drawPixmap(place.topLeft(), picture_);
    const QRectF seen = minimapCamera(stage, place).toScreen(stage.shownCamera().toLayout(stage.area()));
    QColor tint = theme.accent;
    tint.setAlpha(28);
    PainterCanvas(painter).box(seen.adjusted(-1, -1, 1, 1) & place.adjusted(2, 2, -2, -2), 2, tint,
                               {theme.accent, 1.2});
}

} // namespace espalier
