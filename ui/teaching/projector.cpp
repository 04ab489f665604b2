#include "core/base/error.h"
#include "ui/teaching/curtain.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QApplication>
#include <QMenuBar>
#include <QPushButton>
#include <QScreen>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>

namespace espalier {
namespace {

constexpr int LeastProjectorPixels = 17;
constexpr int LinesOnAScreen = 49;
constexpr int RightColumnInLetters = 29;
constexpr int SettlingMilliseconds = 200;

// The full screen and large text, with the tree, the ranking and the node's tabs only.
class Projector : public QObject {
public:
    explicit Projector(Shell& shell) : QObject(&shell), shell_(shell) {
        action_ = shell.addCommand(Shell::Menu::View, {"projector", tr("Pro&jector mode"), Qt::Key_F5,
                                                       [this] { setOn(!bar_); }, [] { return true; }});
        action_->setCheckable(true);
        shell.menu(Shell::Menu::Learn)->addAction(action_);
        connect(&shell, &Shell::closing, this, [this] { setOn(false); });
    }

private:
    void setOn(bool on) {
        if (on == (bar_ != nullptr))
            return;
        QMainWindow& workspace = shell_.workspace();
        auto* right = workspace.findChild<QDockWidget*>("nodeDock");
        if (on) {
            usualSizes_.clear();
            for (QDockWidget* dock : workspace.findChildren<QDockWidget*>())
                if (dock->isVisible())
                    usualSizes_.insert(dock, dock->size());
            usualPixels_ = QApplication::font().pixelSize();
            // A lesson that shows a plot below the tree needs it here too.
            const bool keepsPlot = shell_.findChild<QWidget*>("lessonStrip")->isVisible();
            curtain_.draw(
                docksIn(shell_, keepsPlot ? Qt::LeftDockWidgetArea : Qt::LeftDockWidgetArea | Qt::BottomDockWidgetArea)
                << shell_.menuBar() << workspace.findChild<QToolBar*>("toolbar"));
            addBar();
        } else {
            workspace.removeToolBar(bar_);
            std::exchange(bar_, nullptr)->deleteLater();
        }
        const int pixels =
            on ? std::max(LeastProjectorPixels, shell_.screen()->size().height() / LinesOnAScreen) : usualPixels_;
        shell_.setLook(Theme::current().dark, pixels);
        shell_.setWindowState(shell_.windowState().setFlag(Qt::WindowFullScreen, on));
        if (on) {
            workspace.resizeDocks({right}, {RightColumnInLetters * pixels}, Qt::Horizontal);
        } else {
            curtain_.lift();
            restoreSizes(shell_, usualSizes_);
            // Again, once the window manager has given the window its old size.
            QTimer::singleShot(SettlingMilliseconds, this,
                               [this] { restoreSizes(shell_, bar_ ? DockSizes() : usualSizes_); });
        }
        action_->setChecked(on);
        shell_.treePane().view().fit();
    }

    void addBar() {
        bar_ = shell_.workspace().addToolBar(tr("Projector"));
        bar_->setObjectName("projectorBar");
        bar_->setMovable(false);
        bar_->toggleViewAction()->setVisible(false);
        const auto add = [&](QAction* action) {
            bar_->addAction(action);
            auto* button = static_cast<QToolButton*>(bar_->widgetForAction(action));
            button->setToolButtonStyle(Qt::ToolButtonTextOnly);
            button->setPopupMode(QToolButton::InstantPopup);
            button->setFocusPolicy(Qt::TabFocus);
        };
        for (const char* name : {"undo", "step", "grow", "prune", "", "playbackPlay", "exercise"})
            *name ? add(shell_.command(name)) : void(bar_->addSeparator());
        bar_->addSeparator();
        add(bar_->addAction(tr("Plots"), this, [this] {
            auto* below = shell_.workspace().findChild<QDockWidget*>("treeDock");
            below->setVisible(below->isHidden());
        }));
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar_->addWidget(gap);
        bar_->addWidget(makeMenuButton(tr("Learn"), "projectorLearn", shell_.menu(Shell::Menu::Learn)));
        add(bar_->addAction(tr("Leave (F5)"), action_, &QAction::trigger));
    }

    Shell& shell_;
    QAction* action_;
    QToolBar* bar_ = nullptr; // while on
    DockSizes usualSizes_;
    int usualPixels_ = UsualFontPixels;
    Curtain curtain_{shell_, this};
};

} // namespace

void installProjector(Shell& shell) {
    new Projector(shell);
}

} // namespace espalier
