#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>

namespace espalier::testing {

struct Outcome {
    int status = -1; // −1 if it crashed
    QString out;
    QString err;

    QJsonObject json() const;
};

QString espalierProgram();

// Runs programs, with no display, in a folder of its own.
class Scratch {
public:
    Outcome run(const QStringList& arguments, const QString& program = espalierProgram()) const;
    QString path(const QString& name) const { return folder_.filePath(name); }
    void write(const QString& name, const QByteArray& contents) const;
    QByteArray read(const QString& name) const;

private:
    QTemporaryDir folder_;
};

} // namespace espalier::testing
