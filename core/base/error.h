#pragma once

#include <QCoreApplication>
#include <QString>

#include <stdexcept>

namespace espalier {

// Translates text outside a QObject.
inline QString tr(const char* text, const char* hint = nullptr, int count = -1) {
    return QCoreApplication::translate("espalier", text, hint, count);
}

// Bad data or a failed operation. The message is for the user, and names the place and the cause.
class Error : public std::runtime_error {
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

// A wrong call: an unknown setting, a malformed option, rules that contradict each other.
class UsageError : public Error {
public:
    using Error::Error;
};

// " Did you mean “x”?" for the closest of the choices, or nothing if none is close.
QString didYouMean(const QString& typed, const QStringList& choices);

} // namespace espalier
