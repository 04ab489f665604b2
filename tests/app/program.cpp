#include "tests/app/program.h"

#include "core/io/output_file.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>

namespace espalier::testing {

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

QString espalierProgram() {
    return QCoreApplication::applicationDirPath() + "/espalier";
}

Outcome Scratch::run(const QStringList& arguments, const QString& program) const {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder_.path());
    process.start(program, arguments);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

void Scratch::write(const QString& name, const QByteArray& contents) const {
    writeFile(path(name), contents);
}

QByteArray Scratch::read(const QString& name) const {
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace espalier::testing
