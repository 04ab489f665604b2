#include "core/io/json_writer.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <array>
#include <charconv>
#include <cmath>

namespace espalier {

JsonWriter& JsonWriter::raw(QByteArrayView text) {
    if (std::exchange(needsComma_, true))
        bytes_ += needsLine_ ? "," : ", ";
    if (std::exchange(needsLine_, false))
        bytes_.append('\n').append(depth_, ' ');
    bytes_.append(text);
    return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
    raw({&bracket, 1});
    ++depth_;
    needsComma_ = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
    --depth_;
    bytes_ += bracket;
    needsComma_ = true;
    return *this;
}

JsonWriter& JsonWriter::newLine() {
    if (drain_ && bytes_.size() > 1 << 16) {
        drain_(bytes_);
        bytes_.resize(0);
    }
    needsLine_ = true;
    return *this;
}

JsonWriter& JsonWriter::key(const char* name) {
    raw("\"").bytes_.append(name).append("\": ");
    needsComma_ = false;
    return *this;
}

JsonWriter& JsonWriter::key(const QString& name) {
    value(name).bytes_.append(": ");
    needsComma_ = false;
    return *this;
}

JsonWriter& JsonWriter::value(double number) {
    if (!std::isfinite(number))
        return raw("null");
    std::array<char, 32> text{};
    char* const last = text.data() + text.size();
    // A count must not come out as 1e+06, which scripts would read as a fraction.
    const bool whole = std::abs(number) < 1e15 && number == std::trunc(number);
    const char* end =
        (whole ? std::to_chars(text.data(), last, int64_t(number)) : std::to_chars(text.data(), last, number)).ptr;
    return raw({text.data(), end - text.data()});
}

JsonWriter& JsonWriter::value(const QString& text) {
    raw("\"");
    const QByteArray utf8 = text.toUtf8();
    if (std::ranges::none_of(utf8, [](char c) { return uchar(c) < ' ' || c == '"' || c == '\\'; })) {
        bytes_.append(utf8).append('"');
        return *this;
    }
    for (const char c : utf8) {
        if (uchar(c) < ' ') {
            bytes_ += "\\u00" + QByteArray(1, c).toHex();
            continue;
        }
        if (c == '"' || c == '\\')
            bytes_ += '\\';
        bytes_ += c;
    }
    bytes_ += '"';
    return *this;
}

JsonWriter& JsonWriter::value(const QJsonObject& object) {
    return raw(QJsonDocument(object).toJson(QJsonDocument::Compact));
}

} // namespace espalier
