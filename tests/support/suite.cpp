#include "tests/support/suite.h"

#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

#include <map>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

namespace espalier::testing {
namespace {

auto& suites() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace

bool registerSuite(const char* sourceFile, std::function<std::unique_ptr<QObject>()> make) {
    return suites().emplace(QFileInfo(QString::fromUtf8(sourceFile)).baseName(), std::move(make)).second;
}

} // namespace espalier::testing

// usage: PROGRAM SUITE [Qt Test's arguments]
int main(int argc, char** argv) {
    // Tests never touch the settings or recent files of whoever runs them.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("ESPALIER_TEST_PLATFORM", "offscreen").toLocal8Bit());
    const Application application(argc, argv);
    QStringList arguments = Application::arguments();
    const auto& suites = espalier::testing::suites();
    const auto suite = arguments.size() > 1 ? suites.find(arguments.takeAt(1)) : suites.end();
    if (suite == suites.end()) {
        for (const auto& [name, make] : suites)
            qInfo().noquote() << name;
        return 2;
    }
    return QTest::qExec(suite->second().get(), arguments);
}
