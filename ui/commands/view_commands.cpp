// The commands that change what is looked at, and never the project.
#include "core/base/error.h"
#include "core/grow/queue.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/theme/look.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/focus_order.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QApplication>
#include <QMenu>

namespace espalier {
namespace {

constexpr double ZoomStep = 1.25;

void selectNextOpen(Shell& shell) {
    Document& document = shell.document();
    const Outline outline(document.shownTree());
    const std::vector<int> queue = queueOf(outline, orderOf(document.work().recipe));
    if (queue.empty())
        return shell.say(tr("No node is open."));
    const auto here = std::ranges::find(queue, outline.indexOf(document.selection()));
    document.select(outline.path(queue.end() - here > 1 ? here[1] : queue.front()));
}

} // namespace

void installViewCommands(Shell& shell) {
    Document& document = shell.document();
    TreePane& pane = shell.treePane();
    QMenu* menu = shell.menu(Shell::Menu::View);
    const auto add = [&](const QString& name, const QString& text, const QKeySequence& key, std::function<void()> run) {
        return shell.addCommand(menu, {name, text, key, std::move(run), [] { return true; }});
    };
    add("fit", tr("&Fit the tree"), Qt::Key_0, [&] { pane.view().fit(); });
    add("zoomIn", tr("Zoom &in"), {}, [&] {
        pane.view().zoomBy(ZoomStep);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn});
    add("zoomOut", tr("Zoom &out"), {}, [&] {
        pane.view().zoomBy(1 / ZoomStep);
    })->setShortcuts({Qt::Key_Minus, QKeySequence::ZoomOut});
    add("nextOpen", tr("&Next open node"), Qt::Key_N, [&] { selectNextOpen(shell); });
    menu->addSeparator();
    shell.menu(Shell::Menu::Node)
        ->addAction(shell.addCommand(menu, {"fold", tr("Fol&d or unfold this subtree"), Qt::Key_C,
                                            [&] { pane.toggleFold(Path(document.selection())); },
                                            [&] { return !document.selectedNode().isLeaf(); }}));
    add("unfoldAll", tr("&Unfold all"), tr("Shift+C"), [&] { pane.unfoldAll(); });
    add("leftToRight", tr("&Left to right"), {}, [&] {
        pane.setDirection(shell.command("leftToRight")->isChecked() ? Direction::Right : Direction::Down);
    })->setCheckable(true);
    menu->addSeparator();

    QAction* dark = shell.addCommand(menu, {"dark", tr("Dar&k theme"), {}, [&] {
                                                shell.setLook(!Theme::current().dark, QApplication::font().pixelSize());
                                            }});
    dark->setCheckable(true);
    dark->setChecked(Theme::current().dark);
    QObject::connect(&shell, &Shell::lookChanged, dark, [dark] { dark->setChecked(Theme::current().dark); });
    menu->addMenu(shell.menu(Shell::Menu::Tabs));
    add("nextPanel", tr("Next panel"), Qt::Key_F6, [&] { focusNextPart(shell.parts(), true); });
    add("previousPanel", tr("Previous panel"), tr("Shift+F6"), [&] { focusNextPart(shell.parts(), false); });
    QMenu* panels = menu->addMenu(tr("&Panels"));
    QObject::connect(panels, &QMenu::aboutToShow, panels, [&shell, panels] {
        for (const QDockWidget* dock : shell.workspace().findChildren<QDockWidget*>())
            panels->addAction(dock->toggleViewAction());
    });
    panels->setEnabled(false);
    shell.onChange(Change::Project, [panels] { panels->setEnabled(true); });
    add("resetLayout", tr("&Reset the layout"), {}, [&] { shell.resetLayout(); });
    menu->addSeparator();
}

} // namespace espalier
