#pragma once

#include <QStringList>

#include <functional>

namespace espalier {

class Jobs;
class Shell;

// Asks for a file and writes a table to it in a job. `line` gives line 0, the header, to line `rowCount`; it runs on
// other threads, so it captures values only.
void exportAsCsv(Shell& shell, Jobs& jobs, const QString& suggestedName, int rowCount,
                 std::function<QStringList(int line)> line);

} // namespace espalier
