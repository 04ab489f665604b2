#pragma once

#include "ui/diagram/canvas.h"

#include <optional>

namespace espalier {

// Plain text, escaped. None if pdfLaTeX could not set it without a further package.
std::optional<QString> latexText(const QString& text);

// Writes TikZ. Text is set in Helvetica; a line with characters that pdfLaTeX lacks is drawn as outlines.
class TikzCanvas : public Canvas {
public:
    explicit TikzCanvas(double pointsPerPixel) : scale_(pointsPerPixel) {}

    void box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) override;
    void shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) override;
    void line(QPointF from, QPointF to, const Stroke& stroke) override;
    void text(QPointF start, const QString& text, Letters letters, const QColor& color) override;
    void centredText(QPointF middle, const QString& text, Letters letters, const QColor& color) override;

    // A file that compiles by itself, and that a document which has loaded TikZ can \input.
    QString document(QSizeF size) const;

private:
    QString point(QPointF point) const;
    QString length(double pixels) const;
    QString colorName(const QColor& color);
    QString paint(const QColor& fill, const Stroke& stroke);
    void node(QPointF start, bool centred, const QString& text, Letters letters, const QColor& color);

    double scale_;
    QStringList colors_;
    QString commands_;
};

} // namespace espalier
