// Times work inside the process. run.py calls this, and times whole commands and the peers.
#include "tests/bench/bench.h"

#include "core/base/numbers.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QLoggingCategory>
#include <QTemporaryDir>
#include <QTextStream>

#include <algorithm>

namespace espalier {
namespace {

void writeBenchTable(const QString& name, const BenchShape& shape) {
    const Table table = benchTable(shape);
    QFile file(name);
    if (!file.open(QIODevice::WriteOnly))
        qFatal("Cannot write %s", qPrintable(name));
    QTextStream out(&file);
    out << table.names().join(',') << '\n';
    for (RowId row = 0; row < table.rowCount(); ++row)
        for (const ColumnPtr& column : table.columns)
            out << column->text(row) << (column == table.columns.back() ? '\n' : ',');
}

void writeBenchTables() {
    for (const auto& [suffix, rows] : {std::pair("", size_t(1'000'000)), std::pair("-100k", size_t(100'000))}) {
        writeBenchTable(QStringLiteral("continuous%1.csv").arg(suffix), {.rows = rows});
        writeBenchTable(QStringLiteral("regression%1.csv").arg(suffix), {.rows = rows, .classes = 0});
        writeBenchTable(QStringLiteral("mixed%1.csv").arg(suffix), {.rows = rows, .classes = 4, .mixed = true});
    }
}

} // namespace

void timeIt(const QString& what, const std::function<void()>& work, int runs) {
    std::vector<double> times;
    for (QElapsedTimer timer; int(times.size()) < runs; times.push_back(double(timer.nsecsElapsed()) / 1e6)) {
        timer.start();
        work();
    }
    std::ranges::sort(times);
    QTextStream(stdout) << what << ": " << roundedText(times[times.size() / 2]) << " ms" << Qt::endl;
}

} // namespace espalier

int main(int argc, char** argv) {
    using namespace espalier;
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false"); // of what that platform lacks
    const QApplication application(argc, argv);
    const std::map<QString, std::function<void()>> parts{
        {"tables", writeBenchTables}, {"clicks", benchClicks},     {"window", benchWindow}, {"pictures", benchPictures},
        {"update", benchUpdate},      {"features", benchFeatures}, {"shapes", benchShapes}};
    for (const QString& name : QApplication::arguments().mid(1)) {
        if (!parts.contains(name))
            qFatal("There is no benchmark %s", qPrintable(name));
        parts.at(name)();
    }
    return 0;
}
