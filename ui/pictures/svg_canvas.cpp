#include "ui/pictures/svg_canvas.h"

namespace espalier {
namespace {

QString svgAttribute(const char* name, const QString& value) {
    return ' ' + QLatin1String(name) + "=\"" + value + '"';
}

QString svgAttribute(const char* name, double value) {
    return svgAttribute(name, coordinateText(value));
}

QString svgPaint(const QColor& fill, const Stroke& stroke) {
    QString text = svgAttribute("fill", fill.isValid() ? fill.name() : QStringLiteral("none"));
    if (stroke.color.isValid())
        text += svgAttribute("stroke", stroke.color.name()) + svgAttribute("stroke-width", stroke.width);
    if (stroke.dashed)
        text +=
            svgAttribute("stroke-dasharray", coordinateText(4 * stroke.width) + ' ' + coordinateText(3 * stroke.width));
    return text + "/>\n";
}

} // namespace

QString coordinateText(double value) {
    return QString::number(std::round(value * 100) / 100 + 0.0, 'f', QLocale::FloatingPointShortest);
}

void SvgCanvas::box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) {
    elements_ += "<rect" + svgAttribute("x", rect.x()) + svgAttribute("y", rect.y()) +
                 svgAttribute("width", rect.width()) + svgAttribute("height", rect.height()) +
                 (radius > 0 ? svgAttribute("rx", radius) : QString()) + svgPaint(fill, stroke);
}

void SvgCanvas::shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) {
    QString data;
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        data += element.isMoveTo() ? 'M' : (element.isLineTo() ? 'L' : (element.isCurveTo() ? 'C' : ' '));
        data += coordinateText(element.x) + ',' + coordinateText(element.y);
    }
    elements_ += "<path" + svgAttribute("d", data) + svgPaint(fill, stroke);
}

void SvgCanvas::line(QPointF from, QPointF to, const Stroke& stroke) {
    QPainterPath path(from);
    path.lineTo(to);
    shape(path, {}, stroke);
}

void SvgCanvas::text(QPointF start, const QString& text, Letters letters, const QColor& color) {
    elements_ +=
        "<text" + svgAttribute("x", start.x()) + svgAttribute("y", start.y()) +
        svgAttribute("font-size", letters.size) + (letters.bold ? svgAttribute("font-weight", 600) : QString()) +
        svgAttribute("fill", color.name()) + svgAttribute("textLength", textWidth(text, letters)) +
        R"( lengthAdjust="spacingAndGlyphs" xml:space="preserve">)" + drawable(text).toHtmlEscaped() + "</text>\n";
}

QString SvgCanvas::wrap(const QString& elements, QSizeF size, const QString& attributes) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" )" + attributes +
           svgAttribute("viewBox", "0 0 " + coordinateText(size.width()) + ' ' + coordinateText(size.height())) +
           R"( font-family="Inter, Helvetica, Arial, sans-serif" text-rendering="geometricPrecision")"
           R"( style="font-variant-ligatures:none">)" +
           '\n' + elements + "</svg>\n";
}

} // namespace espalier
