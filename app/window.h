#pragma once

#include <QString>

namespace espalier {

// Opens the window, on a table or a project if a file is named, and returns the exit status once it is closed.
int runWindow(int argc, char** argv, const QString& file);

} // namespace espalier
