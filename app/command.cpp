#include "app/command.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

namespace espalier {

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Options inGroup(const QString& group, Options options) {
    for (Option& option : options)
        option.group = group;
    return options;
}

Option jsonOption() {
    return {"--json", {}, tr("Print one JSON object")};
}

QStringList Arguments::values(const QString& key) const {
    QStringList found;
    for (const auto& [name, value] : given_)
        if (name == key)
            found << value;
    return found;
}

std::optional<double> Arguments::number(const QString& key) const {
    if (!has(key))
        return std::nullopt;
    if (const auto parsed = parseNumber(value(key)))
        return parsed;
    throw UsageError(tr("%1 takes a number, not “%2”.").arg(key, value(key)));
}

std::optional<int> Arguments::integer(const QString& key, int least, int most) const {
    if (!has(key))
        return std::nullopt;
    bool ok = false;
    if (const int parsed = value(key).toInt(&ok); ok && parsed >= least && parsed <= most)
        return parsed;
    const QString range = most == INT32_MAX ? tr("from %1 up").arg(least) : tr("from %1 to %2").arg(least).arg(most);
    throw UsageError(tr("%1 takes a whole number %2, not “%3”.").arg(key, range, value(key)));
}

int Arguments::choice(const QString& key, const QStringList& choices) const {
    const QString given = value(key, choices.front());
    if (!choices.contains(given))
        throw UsageError(tr("%1 takes one of %2, not “%3”.").arg(key, choices.join(", "), given) +
                         didYouMean(given, choices));
    return int(choices.indexOf(given));
}

void Arguments::refuse(const Options& options, const QString& reason) const {
    for (const Option& option : options)
        if (has(option.key()))
            throw UsageError(option.key() + ' ' + reason);
}

} // namespace espalier
