#pragma once

#include <QByteArray>
#include <QStringList>

namespace espalier {

// Who reads delimited text. A spreadsheet runs text that looks like a formula, so such text gets an apostrophe
// before it; plain numbers stay as they are. Files and the clipboard are for spreadsheets, standard output for scripts.
enum class Reader { Script, Spreadsheet };

// One cell as UTF-8, quoted if need be. The clipboard's separator is '\t'.
QByteArray csvCell(const QString& text, Reader reader, char separator = ',');
// A whole line with its line feed.
QByteArray csvLine(const QStringList& cells, Reader reader, char separator = ',');

} // namespace espalier
