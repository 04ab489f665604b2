#pragma once

#include "core/data/column.h"

#include <QHash>

namespace espalier {

// Typed columns of one length, with distinct names.
struct Table {
    std::vector<ColumnPtr> columns;

    size_t rowCount() const { return columns.empty() ? 0 : columns.front()->rowCount(); }
    QStringList names() const;
    // The column of that name, or else the only one that differs just in letter case and spacing; −1 if none.
    int find(const QString& name) const;
    // As find, but a name that is not there is an Error.
    int require(const QString& name) const;
};

// The same search in any list of column names.
int findName(const QStringList& names, const QString& name);
int requireName(const QStringList& names, const QString& name);

// The same again, for looking up many names in one list.
class NameIndex {
public:
    explicit NameIndex(const QStringList& names);
    int find(const QString& name) const;

private:
    QHash<QString, int> exact_;
    QHash<QString, int> loose_; // −1 where several names are alike
};

} // namespace espalier
