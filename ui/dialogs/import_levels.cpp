#include "ui/dialogs/import_levels.h"

#include "core/base/error.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QListView>
#include <QPushButton>
#include <QStringListModel>

namespace espalier {

void askLevelOrder(QWidget* parent, const QString& column, const QStringList& levels,
                   const std::function<void(const QStringList&)>& onAccept) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("levelOrder");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Order the levels"));
    auto* model = new QStringListModel(levels, dialog);
    auto* list = new QListView;
    setNames(list, "levelList", tr("Levels, lowest first"));
    list->setModel(model);
    list->setUniformItemSizes(true);
    list->setSpacing(2);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setDragDropMode(QAbstractItemView::InternalMove);
    list->setDefaultDropAction(Qt::MoveAction);
    list->setCurrentIndex(model->index(0));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    for (const bool up : {true, false}) {
        QPushButton* button = up ? makeButton(tr("Up"), "levelUp") : makeButton(tr("Down"), "levelDown");
        button->setAutoDefault(false);
        button->setShortcut(Qt::ALT | (up ? Qt::Key_Up : Qt::Key_Down));
        buttons->addButton(button, QDialogButtonBox::ResetRole);
        QObject::connect(button, &QPushButton::clicked, list, [=] {
            const int row = list->currentIndex().row();
            model->moveRow({}, row, {}, up ? row - 1 : row + 2);
        });
    }
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(new ElidedLabel(column, "heading"));
    layout->addWidget(makeLabel(tr("Lowest first. Drag a level, or move it with the buttons."), "muted"));
    layout->addWidget(list);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { onAccept(model->stringList()); });
    dialog->open();
}

} // namespace espalier
