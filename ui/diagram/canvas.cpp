#include "ui/diagram/canvas.h"

#include <QPaintEngine>
#include <QPainter>

namespace espalier {

void Canvas::centredText(QPointF middle, const QString& line, Letters letters, const QColor& color) {
    text(middle - QPointF(textWidth(line, letters) / 2, 0), line, letters, color);
}

void Canvas::rightText(QPointF end, const QString& line, Letters letters, const QColor& color) {
    text(end - QPointF(textWidth(line, letters), 0), line, letters, color);
}

double Canvas::lines(QPointF top, const QStringList& lines, Letters letters, const QColor& color, bool centred) {
    double y = top.y();
    for (const QString& each : lines) {
        const QPointF baseline(top.x(), y + letters.lineHeight() / 2 + letters.drop());
        if (centred && !each.isEmpty())
            centredText(baseline, each, letters, color);
        else if (!each.isEmpty())
            text(baseline, each, letters, color);
        y += letters.lineHeight();
    }
    return y;
}

PainterCanvas::PainterCanvas(QPainter& painter) : painter_(painter) {
    painter_.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter_.setLayoutDirection(Qt::LeftToRight);
}

void PainterCanvas::use(const QColor& fill, const Stroke& stroke) {
    painter_.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    if (!stroke.color.isValid()) {
        painter_.setPen(Qt::NoPen);
        return;
    }
    QPen pen(stroke.color, stroke.width, Qt::SolidLine, Qt::FlatCap);
    if (stroke.dashed)
        pen.setDashPattern({4, 3});
    painter_.setPen(pen);
}

void PainterCanvas::box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) {
    if (radius <= 0 && fill.isValid() && !stroke.color.isValid()) {
        painter_.fillRect(rect, fill);
        return;
    }
    use(fill, stroke);
    painter_.drawRoundedRect(rect, radius, radius);
}

void PainterCanvas::shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) {
    use(fill, stroke);
    painter_.drawPath(path);
}

void PainterCanvas::line(QPointF from, QPointF to, const Stroke& stroke) {
    use({}, stroke);
    painter_.drawLine(from, to);
}

void PainterCanvas::text(QPointF start, const QString& text, Letters letters, const QColor& color) {
    // FreeType thickens the stems of a small font, so on pixels it has to be asked for the size that will show.
    const bool raster = painter_.paintEngine()->type() == QPaintEngine::Raster;
    const int pixels = std::max(qRound(letters.size * (raster ? painter_.transform().m11() : 1)), 1);
    const bool shaped = needsShaping(text);
    const int key = 4 * pixels + (letters.bold ? 2 : 0) + (shaped ? 1 : 0);
    if (!fonts_.contains(key))
        fonts_.insert(key, diagramFont(pixels, letters.bold, shaped));
    painter_.setFont(fonts_[key]);
    painter_.setPen(color);
    if (pixels == letters.size) {
        painter_.drawText(start, text);
        return;
    }
    const QTransform before = painter_.transform();
    painter_.translate(start);
    painter_.scale(letters.size / pixels, letters.size / pixels);
    painter_.drawText(QPointF(), text);
    painter_.setTransform(before);
}

} // namespace espalier
