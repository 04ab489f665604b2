#include "core/io/csv_writer.h"

#include "core/base/numbers.h"

#include <algorithm>

namespace espalier {
namespace {

bool looksLikeFormula(const QString& text) {
    if (text.startsWith('\t') || text.startsWith('\r'))
        return true;
    const QStringView start = QStringView(text).trimmed();
    return !start.isEmpty() && QStringView(u"=+-@＝＋－＠").contains(start.front()) && !parseNumber(text);
}

} // namespace

QByteArray csvCell(const QString& text, Reader reader, char separator) {
    const bool forSpreadsheet = reader == Reader::Spreadsheet;
    QByteArray cell = text.toUtf8();
    if (forSpreadsheet && looksLikeFormula(text))
        cell.prepend('\'');
    // A spreadsheet may divide at a semicolon or a tab whatever we chose, and a formula could start after it.
    const bool needsQuotes = std::ranges::any_of(std::as_const(cell), [&](char c) {
        return c == separator || c == '"' || c == '\n' || c == '\r' || (forSpreadsheet && (c == ';' || c == '\t'));
    });
    return needsQuotes ? '"' + cell.replace('"', "\"\"") + '"' : cell;
}

QByteArray csvLine(const QStringList& cells, Reader reader, char separator) {
    QByteArrayList line;
    for (const QString& cell : cells)
        line << csvCell(cell, reader, separator);
    return line.join(separator) + '\n';
}

} // namespace espalier
