#pragma once

#include <QTableView>

namespace espalier {

// Rows of a table in the window's style.
class SheetView : public QTableView {
public:
    SheetView(const QString& objectName, const QString& accessibleName, QAbstractItemModel* cells);

    // Call it when the cells have changed.
    void fitColumns();
};

} // namespace espalier
