#pragma once

#include "ui/diagram/canvas.h"

namespace espalier {

// Writes SVG elements with real text. Each line carries its length, so that it keeps to its box in any font.
// QSvgGenerator can say neither that nor a fallback font, and writes ten times as much.
class SvgCanvas : public Canvas {
public:
    void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) override;
    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override;
    void line(QPointF from, QPointF to, const Stroke& stroke) override;
    void text(QPointF start, const QString& text, Letters letters, const QColor& color) override;

    // The elements since the last call.
    QString take() { return std::exchange(elements_, {}); }
    // An `svg` element around them. `attributes` give its size on the page.
    static QString wrap(const QString& elements, QSizeF size, const QString& attributes);

private:
    QString elements_;
};

// To a hundredth, in the C spelling, without an exponent.
QString coordinateText(double value);

} // namespace espalier
