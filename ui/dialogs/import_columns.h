#pragma once

#include "ui/dialogs/import_models.h"

#include <QTableView>

class QMenu;

namespace espalier {

// The list of columns. Its menus change the type and role of all that are selected.
class ImportColumns : public QTableView {
public:
    ImportColumns(EditSink change, std::function<void(const QString& column)> orderLevels);

    void showTable(const Table& table, const ReadOptions& options);
    // The same menus as buttons, for the dialog to place.
    QWidget* actionBar() const { return actionBar_; }

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void fillMenus();
    void enableActions();
    void askMissingTokens();
    std::vector<Field> selectedFields() const;
    void changeSelected(const std::function<void(ReadOptions&, const Field&)>& edit);

    EditSink change_;
    std::function<void(const QString&)> orderLevels_;
    ImportColumnsModel* model_;
    QMenu* types_;
    QMenu* roles_;
    QWidget* actionBar_;
    std::vector<QAction*> forOneColumn_;
};

} // namespace espalier
