#include "ui/teaching/latex.h"

#include "ui/pictures/tikz_canvas.h"

#include <QRegularExpression>

namespace espalier {
namespace {

QString latexProse(const QString& text) {
    static const QHash<QChar, QString> symbols{{u'χ', "$\\chi$"}, {u'²', "$^2$"}, {u'’', "'"}, {u'−', "$-$"}};
    QString result;
    for (const QChar character : text)
        result += symbols.value(character, latexText(character).value_or(character));
    return result;
}

QString latexSymbols(QString text) {
    static const QRegularExpression word("([A-Za-z]{2,})");
    static const QRegularExpression exponent(R"(e\+?(-?)0*(\d+))");
    static const QHash<QChar, QString> symbols{
        {u'−', "-"},       {u'·', "\\cdot "}, {u'≤', "\\le "},    {u'≥', "\\ge "},  {u'χ', "\\chi "},
        {u'η', "\\eta "},  {u'ρ', "\\rho "},  {u'α', "\\alpha "}, {u'Σ', "\\sum "}, {u'Δ', "\\Delta "},
        {u'…', "\\dots "}, {u',', "{,}"},     {u' ', "\\,"}};
    text.replace(word, "\\operatorname{\\1}").replace(exponent, "·10^{\\1\\2}").replace("\\operatorname{log}", "\\log");
    QString result;
    for (const QChar character : std::as_const(text))
        result += symbols.value(character, character);
    return result;
}

QString latexMath(const FormulaPieces& pieces) {
    using enum FormulaPiece::Kind;
    QString math;
    for (const FormulaPiece& piece : pieces) {
        const QString inner = latexMath(piece.inner);
        if (piece.kind == Plain) // braced, since a number may have a power of its own
            math += piece.text.contains("e-") ? '{' + latexSymbols(piece.text) + '}' : latexSymbols(piece.text);
        else if (piece.kind == Sign)
            math += ' ' + latexSymbols(piece.text) + ' ';
        else if (piece.kind == Fraction)
            math += "\\frac{" + inner + "}{" + latexMath(piece.below) + '}';
        else if (piece.kind == Brackets)
            math += "\\left(" + inner + "\\right)";
        else
            math += (piece.kind == Root ? "\\sqrt{" : piece.kind == Power ? "^{" : "_{") + inner + '}';
    }
    return math;
}

QString latexTable(const std::vector<QStringList>& rows) {
    QString table = "\\begin{tabular}{l" + QString(rows.front().size() - 1, 'r') + "}\n";
    for (const QStringList& row : rows) {
        QStringList cells;
        for (const QString& cell : row)
            cells << latexProse(cell);
        // The braces keep a leading [ or * from being read as part of the line break before it.
        table += "{}" + cells.join(" & ") + (&row == &rows.front() ? " \\\\ \\hline\n" : " \\\\\n");
    }
    return table + "\\end{tabular}";
}

} // namespace

QString explanationLatex(const Explanation& explanation) {
    using enum Passage::Kind;
    QStringList paragraphs;
    for (const Passage& passage : explanation.passages) {
        const QString text = latexProse(passage.text);
        if (passage.kind == Title || passage.kind == Heading)
            paragraphs << "\\textbf{" + text + '}';
        else if (passage.kind == Table)
            paragraphs << latexTable(passage.rows);
        else if (passage.formula.isEmpty())
            paragraphs << text;
        else // in line, so that a long sum breaks by itself
            paragraphs << text + ":\\\\[3pt]\n$\\displaystyle " + latexMath(parseFormula(passage.formula)) + '$';
    }
    return paragraphs.join("\n\n\\medskip\\noindent\n").prepend("\\noindent\n") + '\n';
}

} // namespace espalier
