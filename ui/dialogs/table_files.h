#pragma once

#include <QString>

namespace espalier {

class Shell;

// Keeps text from the clipboard as a file in the application's data folder, so that a project can refer to it.
// Returns its path. A failure is an Error.
QString savePastedTable(const QString& text);

// For a dialog that opens tables.
QString tableFileFilter();

// Asks for a table, starting beside the open project's. Empty if the user cancels.
QString askForTable(Shell& shell, const QString& title);

} // namespace espalier
