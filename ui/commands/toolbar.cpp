#include "core/base/error.h"
#include "ui/panels/setting_editor.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace espalier {
namespace {

// In a narrow window it leaves out whole groups of controls, which the menus and the settings have too.
class Toolbar : public QToolBar {
public:
    explicit Toolbar(Shell& shell) : QToolBar(tr("Toolbar")), shell_(shell) {
        setObjectName("toolbar");
        setMovable(false);
        setIconSize({14, 14});
        toggleViewAction()->setVisible(false);
        addButton("undo", tr("Undo"));
        addButton("redo", tr("Redo"));
        addSeparator();
        addGrowthButtons();
        QAction* order =
            addGroup(tr("Order"), {buttonFor("depthFirst", tr("Depth"), tr("Finish a subtree before its neighbour")),
                                   buttonFor("breadthFirst", tr("Breadth"), tr("Finish a level before the next")),
                                   buttonFor("bestFirst", tr("Best"), tr("Split the node that gains most"))});
        QAction* limit = addEditor(tr("Max leaves"), makeSettingEditor(shell, "max-leaves"), 7);
        addEditor(tr("Method"), makeMethodEditor(shell), 12);
        QAction* criterion = addEditor(tr("Criterion"), makeSettingEditor(shell, "criterion"), 13);
        dispensable_ = {criterion, order, limit};
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        addWidget(gap);
        addButton("export", tr("Export…"), tr("A picture, rules, code or a report"));
    }

protected:
    void resizeEvent(QResizeEvent*) override {
        const auto widthOf = [this](QAction* group) {
            return widgetForAction(group)->sizeHint().width() + layout()->spacing();
        };
        int wanted = sizeHint().width();
        for (QAction* group : dispensable_)
            wanted += group->isVisible() ? 0 : widthOf(group);
        for (QAction* group : dispensable_) {
            group->setVisible(wanted <= width());
            wanted -= group->isVisible() ? 0 : widthOf(group);
        }
    }

private:
    QToolButton* buttonFor(const QString& name, const QString& text, const QString& tip) {
        QAction* action = shell_.command(name);
        action->setIconText(text);
        action->setIconVisibleInMenu(false);
        const QString key = action->shortcut().toString(QKeySequence::NativeText);
        if (!tip.isEmpty())
            action->setToolTip(plainTip(key.isEmpty() ? tip : tip + " (" + key + ')'));
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        setNames(button, name + "Button", text);
        button->setIconSize(iconSize());
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        return button;
    }

    QToolButton* addButton(const QString& name, const QString& text, const QString& tip = {}) {
        QToolButton* button = buttonFor(name, text, tip);
        addWidget(button);
        return button;
    }

    void addGrowthButtons() {
        addButton("step", tr("Step"), tr("Split the next open node"));
        shell_.command("grow")->setIcon(themedIcon("play-fill", &Theme::onAccent));
        QToolButton* grow = addButton("grow", tr("Grow"), tr("Split until no node is open, without pruning"));
        grow->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        setTone(grow, "primary");
        QToolButton* prune = addButton("prune", tr("Prune"), tr("Prune by the recipe’s rule"));
        auto* others = new QMenu(prune);
        others->addActions(shell_.menu(Shell::Menu::Prune)->actions().mid(1));
        prune->setMenu(others);
        prune->setPopupMode(QToolButton::MenuButtonPopup);
        addButton("regrow", tr("Regrow"),
                  tr("Rebuild all that is not pinned, then prune and boost as the recipe says"));
    }

    QAction* addGroup(const QString& caption, const QWidgetList& controls) {
        auto* group = new QWidget;
        group->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        auto* row = new QHBoxLayout(group);
        row->setContentsMargins(10, 0, 0, 0);
        row->setSpacing(4);
        row->addWidget(makeLabel(caption, "muted"));
        row->addSpacing(3);
        for (QWidget* control : controls)
            row->addWidget(control);
        return addWidget(group);
    }

    QAction* addEditor(const QString& caption, QWidget* editor, int digits) {
        editor->setFixedWidth(editor->fontMetrics().horizontalAdvance('0') * digits);
        return addGroup(caption, {editor});
    }

    Shell& shell_;
    QList<QAction*> dispensable_; // in the order in which they go
};

} // namespace

void installToolbar(Shell& shell) {
    shell.workspace().addToolBar(new Toolbar(shell));
}

} // namespace espalier
