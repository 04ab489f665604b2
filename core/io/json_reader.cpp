#include "core/io/json_reader.h"

#include "core/base/error.h"

#include <QJsonDocument>

#include <cmath>

namespace espalier {

void JsonReader::fail(const QString& problem) const {
    QString place;
    for (const JsonReader* at = this; at->parent_; at = at->parent_)
        place.prepend(at->key_ ? '.' + QString::fromLatin1(at->key_) : QStringLiteral("[%1]").arg(at->index_));
    throw Error(place.mid(1) + ' ' + problem);
}

void JsonReader::require(bool holds, const char* problem) const {
    if (!holds)
        fail(tr(problem));
}

template <class T>
T JsonReader::as() const {
    if (!value_)
        fail(tr("is missing."));
    T typed{};
    if (value_->get(typed) != simdjson::SUCCESS)
        fail(tr("holds the wrong kind of value."));
    return typed;
}

JsonReader JsonReader::operator[](const char* key) const& {
    Value member;
    const bool found = as<simdjson::dom::object>().at_key(key).get(member) == simdjson::SUCCESS;
    return JsonReader(found ? std::optional(member) : std::nullopt, this, key);
}

QJsonObject JsonReader::object() const {
    return QJsonDocument::fromJson(QByteArray::fromStdString(simdjson::minify(as<simdjson::dom::object>()))).object();
}

double JsonReader::number() const {
    return as<double>();
}

double JsonReader::amount() const {
    const double value = number();
    require(value >= 0, QT_TRANSLATE_NOOP("espalier", "is negative."));
    return value;
}

int JsonReader::integer(int least, int most) const {
    const double value = number();
    if (value < least || value > most || value != std::trunc(value))
        fail(tr("is not a whole number from %1 to %2.").arg(least).arg(most));
    return int(value);
}

bool JsonReader::flag() const {
    return exists() && as<bool>();
}

QString JsonReader::text() const {
    return QString::fromUtf8(as<std::string_view>());
}

int JsonReader::choice(const QStringList& keys) const {
    const auto index = keys.indexOf(text());
    if (index < 0)
        fail(tr("is not one of %1.").arg(keys.join(", ")));
    return int(index);
}

void JsonReader::forEach(const std::function<void(const JsonReader&)>& visit) const {
    if (!exists())
        return;
    qsizetype index = 0;
    for (const Value item : as<simdjson::dom::array>())
        visit(JsonReader(item, this, nullptr, index++));
}

std::vector<JsonReader> JsonReader::items() const& {
    std::vector<JsonReader> all;
    forEach([&](const JsonReader& item) { all.push_back(item); });
    return all;
}

std::vector<double> JsonReader::amounts() const {
    std::vector<double> all;
    forEach([&](const JsonReader& item) { all.push_back(item.amount()); });
    return all;
}

std::vector<int> JsonReader::integers(int least, int most) const {
    std::vector<int> all;
    forEach([&](const JsonReader& item) { all.push_back(item.integer(least, most)); });
    return all;
}

QStringList JsonReader::texts() const {
    QStringList all;
    forEach([&](const JsonReader& item) { all << item.text(); });
    return all;
}

JsonFile::JsonFile(const QByteArray& bytes) {
    const auto parse = [&](const QByteArray& text) {
        simdjson::dom::parser parser;
        const auto status = parser.parse_into_document(document_, text.constData(), text.size()).get(root_);
        if (status == simdjson::MEMALLOC)
            throw std::bad_alloc();
        return status == simdjson::SUCCESS;
    };
    if (parse(bytes))
        return;
    // Qt is much slower, but tells the place of a fault, and takes a byte-order mark and whole numbers of any length.
    QJsonParseError problem;
    const QJsonDocument lenient = QJsonDocument::fromJson(bytes, &problem);
    if (lenient.isNull() || !parse(lenient.toJson(QJsonDocument::Compact)))
        throw Error(tr("%1 at byte %2.").arg(problem.errorString(), QString::number(problem.offset)));
}

} // namespace espalier
