#pragma once

#include "core/base/watch.h"

#include <QStringList>

class QJsonObject;

namespace espalier {

// Results go to standard output. A failed write is an Error.
void print(const QString& text);
void printBytes(QByteArrayView bytes);
void printJson(const QJsonObject& json);
void flushOutput();

// Notes and errors go to standard error.
void printNotes(const QStringList& notes);
void printError(const QString& message);

// Shows the progress of long work on standard error, if that is a terminal.
Watch terminalWatch();

// Users' text with its control characters made visible, so that it keeps to its line and cannot drive the terminal.
QString printable(const QString& text);

// Lines of printable cells in columns, two spaces apart. `alignment` has an 'l' or an 'r' for each column.
QString columnsText(const std::vector<QStringList>& lines, const QString& alignment, const QString& indent = {});

} // namespace espalier
