#include "ui/judging/csv_export.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/io/csv_writer.h"
#include "core/io/output_file.h"
#include "ui/document/document.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QFileInfo>

namespace espalier {
namespace {

void writeLines(const QString& file, int count, const std::function<QStringList(int)>& line, const Watch& watch) {
    constexpr int BlockLines = 1024;
    constexpr int Blocks = 8;
    OutputFile output(file);
    for (int first = 0; first < count; first += Blocks * BlockLines) {
        watch.check();
        std::array<QByteArray, Blocks> blocks;
        parallelBlocks(std::min(count - first, Blocks * BlockLines), BlockLines, [&](size_t begin, size_t end) {
            for (size_t each = begin; each < end; ++each)
                blocks[begin / BlockLines] += csvLine(line(first + int(each)), Reader::Spreadsheet);
        });
        for (const QByteArray& block : blocks)
            output.write(block);
    }
    output.commit();
}

} // namespace

void exportAsCsv(Shell& shell, Jobs& jobs, const QString& suggestedName, int rowCount,
                 std::function<QStringList(int line)> line) {
    const Document& document = shell.document();
    const QString file =
        askWhereToSave(&shell, tr("Export as CSV"), document.title() + '-' + suggestedName + ".csv", tr("CSV (*.csv)"));
    if (file.isEmpty())
        return;
    const auto job = [file, rowCount, line = std::move(line),
                      inputs = document.source().files() << document.path()](const Watch& watch) {
        refuseOverwriting(file, inputs);
        writeLines(file, rowCount + 1, line, watch);
        return tr("Wrote %1 to “%2”.").arg(rowsText(rowCount), QFileInfo(file).fileName());
    };
    shell.say(tr("Writing “%1”…").arg(QFileInfo(file).fileName()));
    jobs.run(
        file, job, [&shell](const QString& message) { shell.say(message); },
        [&shell](const QString& message) { shell.complain(message); });
}

} // namespace espalier
