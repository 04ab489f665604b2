#include "ui/pictures/tikz_canvas.h"

#include "ui/pictures/svg_canvas.h"

#include <optional>

namespace espalier {

std::optional<QString> latexText(const QString& text) {
    static const QHash<char16_t, QString> commands{{u'\\', "\\textbackslash{}"},
                                                   {u'~', "\\textasciitilde{}"},
                                                   {u'^', "\\textasciicircum{}"},
                                                   {u'<', "\\textless{}"},
                                                   {u'>', "\\textgreater{}"},
                                                   {u'"', "\\textquotedbl{}"},
                                                   {u'\'', "\\textquotesingle{}"},
                                                   {u'`', "\\textasciigrave{}"},
                                                   {u'|', "\\textbar{}"},
                                                   {u'≤', "$\\le$"},
                                                   {u'≥', "$\\ge$"},
                                                   {u'≠', "$\\ne$"},
                                                   {u'·', "\\textperiodcentered{}"},
                                                   {u'…', "\\dots{}"},
                                                   {u'›', "\\guilsinglright{}"},
                                                   {u'“', "``"},
                                                   {u'”', "''"},
                                                   {u'-', "-{}"}};
    constexpr QStringView Accented = u"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
                                     u"ĂăĄąĆćČčĎďĘęĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž";
    QString result;
    for (const QChar character : drawable(text)) {
        if (commands.contains(character.unicode()))
            result += commands[character.unicode()];
        else if (QStringView(u"#$%&_{}").contains(character))
            result += '\\' + QString(character);
        else if (character == ',' && result.endsWith(',')) // two commas are a ligature
            result += "{},";
        else if (character.unicode() < 0x7F || Accented.contains(character))
            result += character;
        else
            return std::nullopt;
    }
    return result;
}

QString TikzCanvas::length(double pixels) const {
    return coordinateText(pixels * scale_) + "bp";
}

QString TikzCanvas::point(QPointF point) const {
    return '(' + coordinateText(point.x() * scale_) + ',' + coordinateText(point.y() * scale_) + ')';
}

QString TikzCanvas::colorName(const QColor& color) {
    const QString code = color.name().mid(1).toUpper();
    if (!colors_.contains(code))
        colors_ << code;
    return "tree" + code;
}

QString TikzCanvas::paint(const QColor& fill, const Stroke& stroke) {
    QStringList keys;
    if (fill.isValid())
        keys << "fill=" + colorName(fill);
    if (stroke.color.isValid())
        keys << "draw=" + colorName(stroke.color) << "line width=" + length(stroke.width);
    if (stroke.dashed)
        keys << QStringLiteral("dashed");
    return keys.join(", ");
}

void TikzCanvas::box(const QRectF& rect, double radius, const QColor& fill, const Stroke& stroke) {
    commands_ += "\\path[" + paint(fill, stroke) + (radius > 0 ? ", rounded corners=" + length(radius) : QString()) +
                 "] " + point(rect.topLeft()) + " rectangle " + point(rect.bottomRight()) + ";\n";
}

void TikzCanvas::shape(const QPainterPath& path, const QColor& fill, const Stroke& stroke) {
    commands_ += "\\path[" + paint(fill, stroke) + ']';
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        if (element.isCurveTo()) {
            commands_ += " .. controls " + point(element) + " and " + point(path.elementAt(index + 1)) + " .. " +
                         point(path.elementAt(index + 2));
            index += 2;
        } else {
            commands_ += (element.isLineTo() ? " -- " : "\n  ") + point(element);
        }
    }
    commands_ += ";\n";
}

void TikzCanvas::line(QPointF from, QPointF to, const Stroke& stroke) {
    commands_ += "\\path[" + paint({}, stroke) + "] " + point(from) + " -- " + point(to) + ";\n";
}

void TikzCanvas::text(QPointF start, const QString& text, Letters letters, const QColor& color) {
    node(start, false, text, letters, color);
}

void TikzCanvas::centredText(QPointF middle, const QString& text, Letters letters, const QColor& color) {
    node(middle, true, text, letters, color);
}

void TikzCanvas::node(QPointF start, bool centred, const QString& text, Letters letters, const QColor& color) {
    if (const std::optional<QString> latex = latexText(text)) {
        commands_ += QStringLiteral("\\node[anchor=%1, text=%2, size={%3}{%4}] at %5 {%6};\n")
                         .arg(centred ? "base" : "base west", colorName(color), length(letters.size),
                              letters.bold ? "b" : "m", point(start), *latex);
        return;
    }
    commands_ += "% " + drawable(text) + '\n';
    QPainterPath outlines;
    outlines.setFillRule(Qt::WindingFill);
    outlines.addText(start - QPointF(centred ? textWidth(text, letters) / 2 : 0, 0),
                     diagramFont(qRound(letters.size), letters.bold), text);
    shape(outlines, color, {});
}

QString TikzCanvas::document(QSizeF size) const {
    QString colors;
    for (const QString& code : colors_)
        colors += QStringLiteral("\\definecolor{tree%1}{HTML}{%1}\n").arg(code);
    return QStringLiteral(R"(% Compile this file, or \input it in a document that has \usepackage{tikz}.
\ifdefined\tikzpicture
  \def\espalierfinish{}
\else
  \documentclass{article}
  \usepackage{tikz}
  \usepackage[paperwidth=%1, paperheight=%2, margin=0pt]{geometry}
  \def\espalierfinish{\end{document}}
  \begin{document}\noindent
\fi
\begin{tikzpicture}[x=1bp, y=-1bp, inner sep=0pt, outer sep=0pt,
  size/.style 2 args={font=\fontsize{#1}{#1}\usefont{T1}{phv}{#2}{n}}]
%3\useasboundingbox (0,0) rectangle %4;
%5\end{tikzpicture}%
\espalierfinish
)")
        .arg(length(size.width() + 0.1), length(size.height() + 0.1), colors, point({size.width(), size.height()}),
             commands_);
}

} // namespace espalier
