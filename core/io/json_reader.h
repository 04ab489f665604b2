#pragma once

#include <simdjson.h>

#include <QJsonObject>
#include <QStringList>

#include <functional>
#include <vector>

namespace espalier {

// A value in a file that cannot be trusted. Asking it for what it is not is an Error that names its place, such as
// work.trees[0][7].label. It refers to the reader that it came from, which must outlive it.
class JsonReader {
public:
    using Value = simdjson::dom::element;
    explicit JsonReader(std::optional<Value> value, const JsonReader* parent = nullptr, const char* key = nullptr,
                        qsizetype index = 0)
        : value_(value), parent_(parent), key_(key), index_(index) {}

    // A member, which may be absent.
    JsonReader operator[](const char* key) const&;
    JsonReader operator[](const char* key) const&& = delete;
    bool exists() const { return value_.has_value(); }
    bool isText() const { return value_ && value_->is_string(); }

    double number() const;
    double amount() const; // a number that is not negative
    int integer(int least, int most) const;
    bool flag() const; // false if absent
    QString text() const;
    QString optionalText() const { return exists() ? text() : QString(); }
    // The index of the text among the keys.
    int choice(const QStringList& keys) const;
    QJsonObject object() const;

    // An absent list is an empty one.
    void forEach(const std::function<void(const JsonReader&)>& visit) const;
    std::vector<JsonReader> items() const&;
    std::vector<double> amounts() const;
    std::vector<int> integers(int least, int most) const;
    QStringList texts() const;

    // `problem` follows the place in the message: "is out of range".
    [[noreturn]] void fail(const QString& problem) const;
    // The same for untranslated text, which costs nothing while all is well.
    void require(bool holds, const char* problem) const;

private:
    template <class T>
    T as() const;

    std::optional<Value> value_;
    const JsonReader* parent_;
    const char* key_;
    qsizetype index_;
};

// Parsed JSON, which its readers refer to.
class JsonFile {
public:
    // Text that is not JSON is an Error that says where.
    explicit JsonFile(const QByteArray& bytes);

    JsonReader root() const { return JsonReader(root_); }

private:
    simdjson::dom::document document_;
    JsonReader::Value root_;
};

} // namespace espalier
