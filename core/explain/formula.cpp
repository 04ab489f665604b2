#include "core/explain/formula.h"

#include "core/base/numbers.h"

#include <QLocale>

#include <cmath>

namespace espalier {
namespace {

using PieceKind = FormulaPiece::Kind;

// Reads up to the mark that closes the group, and steps over it.
FormulaPieces readPieces(QStringView& rest) {
    FormulaPieces pieces;
    while (!rest.isEmpty()) {
        const QChar next = rest.front();
        rest = rest.sliced(1);
        if (QStringView(u"|})").contains(next))
            break;
        if (const qsizetype mark = QStringView(u"^_√").indexOf(next); mark >= 0 && rest.startsWith(u'{')) {
            rest = rest.sliced(1);
            pieces.push_back({PieceKind(int(PieceKind::Power) + mark), {}, readPieces(rest)});
        } else if (next == u'{') {
            pieces.push_back({PieceKind::Fraction, {}, readPieces(rest)});
            pieces.back().below = readPieces(rest);
        } else if (next == u'(') {
            pieces.push_back({PieceKind::Brackets, {}, readPieces(rest)});
        } else if (next == u' ' && rest.size() > 1 && rest[1] == u' ' && QStringView(u"+−=<≤>≥").contains(rest[0])) {
            pieces.push_back({PieceKind::Sign, rest.front()});
            rest = rest.sliced(2);
        } else if (!pieces.empty() && pieces.back().kind == PieceKind::Plain) {
            pieces.back().text += next;
        } else {
            pieces.push_back({PieceKind::Plain, next});
        }
    }
    return pieces;
}

QString smallDigits(const QString& text, QStringView digits, QChar otherwise) {
    QString small;
    for (const QChar letter : text) {
        if (!letter.isDigit())
            return otherwise + text;
        small += digits[letter.digitValue()];
    }
    return small;
}

QString piecesText(const FormulaPieces& pieces) {
    const auto operand = [](const FormulaPieces& part) {
        const QString text = piecesText(part);
        const bool isWhole = part.front().kind == PieceKind::Brackets && part.back().kind != PieceKind::Plain;
        return (text.contains(u' ') || text.contains(u'·')) && !isWhole ? '(' + text + ')' : text;
    };
    QString text;
    for (PieceKind before = PieceKind::Plain; const FormulaPiece& piece : pieces) {
        switch (piece.kind) {
        case PieceKind::Plain:
            text += (before == PieceKind::Index && piece.text.front().isDigit() ? " " : "") + piece.text;
            break;
        case PieceKind::Sign:
            text += ' ' + piece.text + ' ';
            break;
        case PieceKind::Fraction: {
            const QString fraction = operand(piece.inner) + '/' + operand(piece.below);
            text += before == PieceKind::Index ? '(' + fraction + ')' : fraction;
            break;
        }
        case PieceKind::Power:
            text += smallDigits(operand(piece.inner), u"⁰¹²³⁴⁵⁶⁷⁸⁹", u'^');
            break;
        case PieceKind::Index:
            text += smallDigits(piecesText(piece.inner), u"₀₁₂₃₄₅₆₇₈₉", u'_');
            break;
        case PieceKind::Root:
            text += u'√';
            [[fallthrough]];
        case PieceKind::Brackets:
            text += '(' + piecesText(piece.inner) + ')';
            break;
        }
        before = piece.kind;
    }
    return text;
}

} // namespace

FormulaPieces parseFormula(const QString& formula) {
    QStringView rest = formula;
    return readPieces(rest);
}

QString formulaText(const QString& formula) {
    return piecesText(parseFormula(formula));
}

QString workedNumber(double value) {
    const double size = std::abs(value);
    if (size == 0)
        return QStringLiteral("0");
    const QString text =
        size < 0.01 || size >= 1e4 ? roundedText(size) : QLocale(QLocale::English).toString(size, 'f', 3);
    return value < 0 ? u'−' + text : text;
}

QString workedCount(double value) {
    return std::abs(value) < 1 ? roundedText(value) : groupedText(std::round(value * 1000) / 1000);
}

QString fractionOf(double part, double whole) {
    return '{' + workedCount(part) + '|' + workedCount(whole) + '}';
}

QString sumOfTerms(QStringList terms, const QString& sign) {
    if (terms.size() > MostTerms)
        terms = terms.first(MostTerms) << QStringLiteral("…");
    return terms.isEmpty() ? QStringLiteral("0") : terms.join(' ' + sign + ' ');
}

} // namespace espalier
