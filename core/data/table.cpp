#include "core/data/table.h"

#include "core/base/error.h"

namespace espalier {
namespace {

QString loosely(const QString& name) {
    return name.normalized(QString::NormalizationForm_C).simplified().remove(' ').toCaseFolded();
}

} // namespace

NameIndex::NameIndex(const QStringList& names) {
    // Backwards, so that the first of two equal names is the one found.
    for (int index = int(names.size()) - 1; index >= 0; --index) {
        exact_.insert(names[index], index);
        const QString key = loosely(names[index]);
        loose_.insert(key, loose_.contains(key) ? -1 : index);
    }
}

int NameIndex::find(const QString& name) const {
    const auto exact = exact_.constFind(name);
    return exact != exact_.cend() ? *exact : loose_.value(loosely(name), -1);
}

int findName(const QStringList& names, const QString& name) {
    const auto exact = names.indexOf(name);
    return exact >= 0 ? int(exact) : NameIndex(names).find(name);
}

int requireName(const QStringList& names, const QString& name) {
    const int index = findName(names, name);
    if (index < 0)
        throw Error(tr("There is no column “%1”.").arg(name) + didYouMean(name, names));
    return index;
}

QStringList Table::names() const {
    QStringList all;
    for (const ColumnPtr& column : columns)
        all << column->field().name;
    return all;
}

int Table::find(const QString& name) const {
    return findName(names(), name);
}

int Table::require(const QString& name) const {
    return requireName(names(), name);
}

} // namespace espalier
