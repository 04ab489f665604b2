#pragma once

#include <QString>

namespace espalier {

class Shell;

// Opens a project, or a table by way of its preview, once unsaved work has been dealt with.
void openFile(Shell& shell, const QString& file);

} // namespace espalier
