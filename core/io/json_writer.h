#pragma once

#include <QByteArray>
#include <QString>

#include <ranges>

class QJsonObject;

namespace espalier {

// Writes JSON as it goes: keys stay in the order given, and a large tree needs no document in memory.
// Doubles read back exactly; those that are not finite become null.
class JsonWriter {
public:
    JsonWriter() = default;
    // Hands the text on as it grows, so that bytes() has only the rest.
    explicit JsonWriter(void (*drain)(QByteArrayView)) : drain_(drain) {}

    JsonWriter& beginObject() { return open('{'); }
    JsonWriter& endObject() { return close('}'); }
    JsonWriter& beginArray() { return open('['); }
    JsonWriter& endArray() { return close(']'); }
    JsonWriter& key(const char* name);
    JsonWriter& key(const QString& name);
    // The next key or value starts a line.
    JsonWriter& newLine();

    JsonWriter& value(double number);
    JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
    JsonWriter& value(std::integral auto number) { return value(double(number)); }
    JsonWriter& value(const QString& text);
    JsonWriter& value(const char* text) { return value(QString::fromUtf8(text)); }
    JsonWriter& value(const QJsonObject& object);
    template <std::ranges::range List>
    JsonWriter& value(const List& items) {
        beginArray();
        for (const auto& item : items)
            value(item);
        return endArray();
    }

    JsonWriter& field(const auto& name, const auto& item) { return key(name).value(item); }
    // Leaves out a member that has its usual value.
    template <class T>
    JsonWriter& fieldUnless(const char* name, const T& item, const std::type_identity_t<T>& usual = {}) {
        return item == usual ? *this : field(name, item);
    }

    const QByteArray& bytes() const { return bytes_; }

private:
    JsonWriter& raw(QByteArrayView text);
    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);

    void (*drain_)(QByteArrayView) = nullptr;
    QByteArray bytes_;
    int depth_ = 0;
    bool needsComma_ = false;
    bool needsLine_ = false;
};

} // namespace espalier
