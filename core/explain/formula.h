#pragma once

#include <QStringList>

#include <vector>

// A formula is written as text with four marks, and never holds the user's words:
//   {9|14}  a fraction     x^{2}  a power     I_{1}  an index     √{x}  a root
// A sign with a space on either side is a place where a line may break.
namespace espalier {

struct FormulaPiece {
    enum class Kind { Plain, Sign, Fraction, Power, Index, Root, Brackets };
    Kind kind = Kind::Plain;
    QString text;
    std::vector<FormulaPiece> inner;
    std::vector<FormulaPiece> below; // a fraction's denominator
};
using FormulaPieces = std::vector<FormulaPiece>;

FormulaPieces parseFormula(const QString& formula);
// On one line: "−9/14·log₂(9/14)".
QString formulaText(const QString& formula);

// Three decimals, or three digits where those would hide the number: "0.940", "0.00609", "1.2e-08", "17,250".
QString workedNumber(double value);
// A count or a setting: "14", "3.75".
QString workedCount(double value);
QString fractionOf(double part, double whole);

// The terms that a sum spells out before it goes on with an ellipsis.
inline constexpr int MostTerms = 12;
QString sumOfTerms(QStringList terms, const QString& sign = QStringLiteral("+"));

} // namespace espalier
