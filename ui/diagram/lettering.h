#pragma once

#include <QFont>
#include <QStringList>

// Measures and breaks plain text, the same on every machine and device. Any thread may call these.
namespace espalier {

struct Letters {
    double size = 11;
    bool bold = false;

    double lineHeight() const { return size * 1.25; }
    // From the middle of a line down to its baseline.
    double drop() const { return size * 0.36; }
};

inline constexpr Letters TitleLetters{13, true};
// No text in a picture is smaller.
inline constexpr Letters SmallLetters{11, false};

// Whether the letters change with their neighbours, as in Arabic or Devanagari.
bool needsShaping(QStringView text);
// Without kerning or, unless `shaped`, ligatures, so that "<=" stays as typed and a width is a sum of advances.
QFont diagramFont(int pixelSize, bool bold, bool shaped = false);

double textWidth(const QString& text, Letters letters);
double textWidth(const QStringList& lines, Letters letters);
// With a space for each line break or other character that cannot be drawn, or that XML forbids. A sign or a
// count that follows right-to-left words stays on their right.
QString drawable(QString text);
// The letters of a text that no installed font has, each once. They are drawn as boxes.
QString unknownLetters(const QString& text);
QString elided(const QString& text, Letters letters, double width);
// Breaks after commas if it can, else between words, else within them. It stops one line after `mostLines`.
QStringList wrapped(const QString& text, Letters letters, double width, int mostLines = INT32_MAX);
// The same, but the last line ends in "…" if text is left over.
QStringList wrappedOrElided(const QString& text, Letters letters, double width, int mostLines);
// The same, with lines of about equal length.
QStringList balanced(const QString& text, Letters letters, double width, int mostLines);
// Empty if the text would need more lines, or a break within a word.
QStringList wrappedWhole(const QString& text, Letters letters, double width, int mostLines);

} // namespace espalier
