#pragma once

#include "ui/diagram/lettering.h"

#include <QColor>
#include <QHash>
#include <QPainterPath>

class QPainter;

namespace espalier {

struct Stroke {
    QColor color; // invalid for none
    double width = 1;
    bool dashed = false;
};

// The four things that a diagram is made of. The screen and every picture format implement these and nothing else.
class Canvas {
public:
    Canvas() = default;
    Q_DISABLE_COPY_MOVE(Canvas)
    virtual ~Canvas() = default;

    // An invalid colour fills nothing.
    virtual void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) = 0;
    virtual void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) = 0;
    virtual void line(QPointF from, QPointF to, const Stroke& stroke) = 0;
    // One line, from the left end of its baseline.
    virtual void text(QPointF start, const QString& text, Letters letters, const QColor& color) = 0;
    // The same from the middle of its baseline. A format that sets text in another font has to centre it itself.
    virtual void centredText(QPointF middle, const QString& line, Letters letters, const QColor& color);

    void fill(const QRectF& rect, const QColor& color) { box(rect, 0, color, {}); }
    // One line, up to the right end of its baseline.
    void rightText(QPointF end, const QString& line, Letters letters, const QColor& color);
    // Lines from `top` down, which is their top left corner or, if centred, the middle of their top. Returns their
    // bottom.
    double lines(QPointF top, const QStringList& lines, Letters letters, const QColor& color, bool centred = false);
};

// For the screen, PNG, PDF and printers.
class PainterCanvas : public Canvas {
public:
    explicit PainterCanvas(QPainter& painter);

    void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) override;
    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override;
    void line(QPointF from, QPointF to, const Stroke& stroke) override;
    void text(QPointF start, const QString& text, Letters letters, const QColor& color) override;

private:
    void use(const QColor& fill, const Stroke& stroke);

    QPainter& painter_;
    QHash<int, QFont> fonts_;
};

} // namespace espalier
