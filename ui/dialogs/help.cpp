// The Help menu, but for the manual.
#include "core/base/error.h"
#include "ui/dialogs/screen_fit.h"
#include "ui/document/document.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMenu>
#include <QMessageBox>
#include <QScrollArea>

namespace espalier {
namespace {

using Pairs = std::vector<std::pair<QString, QString>>;

// Read from the menus, so that it cannot fall behind them.
Pairs allKeys(const Shell& shell) {
    Pairs keys{{tr("Arrows"), tr("Walk the tree")},
               {tr("Shift+Arrows"), tr("Pan the tree")},
               {"1–9", tr("Apply that candidate")}};
    const auto add = [&](const QAction* action, const QString& prefix) {
        const QString key = action->shortcut().toString(QKeySequence::NativeText);
        if (!key.isEmpty() && std::ranges::count(keys, key, &Pairs::value_type::first) == 0)
            keys.emplace_back(key, prefix + action->text().remove('&').remove("…"));
    };
    for (const Shell::Menu menu : {Shell::Menu::Tree, Shell::Menu::Prune, Shell::Menu::View, Shell::Menu::Edit,
                                   Shell::Menu::File, Shell::Menu::Learn, Shell::Menu::Help}) {
        for (const QAction* action : shell.menu(menu)->actions()) {
            add(action, {});
            if (const QMenu* submenu = QMenu::menuInAction(action))
                for (const QAction* inner : submenu->actions())
                    add(inner, submenu->title().remove('&').section(' ', 0, 0) + ": ");
        }
    }
    return keys;
}

void showKeys(Shell& shell) {
    auto* dialog = new QDialog(&shell);
    dialog->setObjectName("keysDialog");
    dialog->setWindowTitle(tr("Keys"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const Pairs keys = allKeys(shell);
    const int height = int(keys.size() + 1) / 2;
    auto* sheet = new QWidget;
    auto* grid = new QGridLayout(sheet);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(4);
    grid->setColumnMinimumWidth(2, 16);
    for (int index = 0; index < int(keys.size()); ++index) {
        grid->addWidget(makeLabel(keys[index].first, "heading"), index % height, index / height * 3, Qt::AlignRight);
        grid->addWidget(makeLabel(keys[index].second), index % height, index / height * 3 + 1);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(24, 20, 24, 14);
    auto* scroll = new QScrollArea;
    setNames(scroll, "keyList", tr("Keys"));
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidget(sheet);
    column->addWidget(scroll);
    column->addWidget(buttons);
    resizeWithinScreen(*dialog,
                       sheet->size().grownBy(column->contentsMargins()) + QSize(12, buttons->sizeHint().height() + 12));
    dialog->open();
}

void showNotes(Shell& shell) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("How the table was read"),
                                shell.document().state().notes.join("\n\n"), QMessageBox::Close, &shell);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

void showAbout(Shell& shell) {
    QMessageBox::about(
        &shell, tr("About Espalier"),
        tr("Espalier %1\nA workbench for decision trees.\n\nFree software under the GNU General Public "
           "License, version 3 or later. It uses Qt, QCustomPlot, the Inter typeface and Bootstrap Icons.")
            .arg(QCoreApplication::applicationVersion()));
}

} // namespace

void installHelp(Shell& shell) {
    using enum Shell::Menu;
    shell.addCommand(Help, {"keys", tr("&Keys"), Qt::Key_Question, [&] { showKeys(shell); }});
    shell.addCommand(Help, {"notes",
                            tr("&Notes on the table"),
                            {},
                            [&] { showNotes(shell); },
                            [&] { return !shell.document().state().notes.isEmpty(); }});
    shell.addCommand(Help, {"about", tr("&About Espalier"), {}, [&] { showAbout(shell); }});
}

} // namespace espalier
