// The commands of playback and exercises, and the dock that they share.
#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/teaching/curtain.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/window/dock.h"
#include "ui/window/message_bar.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>

namespace espalier {
namespace {

// It takes the place of the left panels, which edit the project and so have no use meanwhile.
void addLearningDock(Shell& shell) {
    Player& player = Player::of(shell);
    auto* pages = new QStackedWidget;
    pages->addWidget(makePlaybackPage(shell));
    pages->addWidget(makeExercisePage(shell));
    Dock* dock = shell.addPanel("learningDock", tr("Playback"), pages, Qt::LeftDockWidgetArea);
    dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    dock->toggleViewAction()->setVisible(false);
    dock->hide();
    auto* title = dock->titleBarWidget()->findChild<QLabel*>();
    QPushButton* done = makeButton(tr("Done"), "learningDone", "link");
    done->setToolTip(tr("Back to your tree"));
    dock->heading().addWidget(done);
    QObject::connect(done, &QPushButton::clicked, &player, &Player::end);
    QObject::connect(&shell, &Shell::closing, &player, &Player::end);

    auto* curtain = new Curtain(shell, &player);
    const auto widen = [dock, &shell] {
        const int width = std::max(216 * QApplication::font().pixelSize() / UsualFontPixels, shell.width() / 7);
        if (!dock->isHidden())
            shell.workspace().resizeDocks({dock}, {width}, Qt::Horizontal);
    };
    QObject::connect(&shell, &Shell::lookChanged, dock, widen, Qt::QueuedConnection);
    const auto mirror = [=, &shell, &player] {
        const bool isExercise = player.mode() == Player::Mode::Exercise;
        const bool isOn = player.mode() != Player::Mode::Off;
        title->setText(isExercise ? tr("Exercise") : tr("Playback"));
        pages->setCurrentIndex(isExercise ? 1 : 0);
        shell.command("exercise")->setChecked(isExercise);
        shell.setStatus("playback", isOn ? tr("the scores are those of your own tree") : QString());
        shell.command("playbackSpace")->setShortcut(isOn ? QKeySequence(Qt::Key_Space) : QKeySequence());
        shell.updateCommands();
        if (isOn != dock->isHidden())
            return;
        shell.treePane().messageBar().dismiss();
        // The dock never shares its column with the others, or they would come back smaller.
        if (isOn) {
            curtain->draw(docksIn(shell, Qt::LeftDockWidgetArea));
            dock->show();
            widen();
        } else {
            dock->hide();
            curtain->lift();
            shell.treePane().setFocus();
        }
    };
    QObject::connect(&player, &Player::moved, dock, mirror);
}

} // namespace

void installPlayback(Shell& shell) {
    Player& player = Player::of(shell);
    const Document& document = shell.document();
    QMenu* menu = shell.menu(Shell::Menu::Learn);
    const auto add = [&](QMenu* where, const QString& name, const QString& text, const QKeySequence& key,
                         const std::function<void()>& run) {
        const auto start = [&shell, run] {
            closeSideBySide(shell);
            run();
        };
        return shell.addCommand(where, {name, text, key, start, [&document] { return document.study() != nullptr; }});
    };
    add(menu, "playbackPlay", tr("&Play or pause"), Qt::Key_K, [&] { player.setPlaying(!player.isPlaying()); });
    add(menu, "playbackForward", tr("One line &forward"), Qt::Key_Period, [&] { player.step(1); });
    add(menu, "playbackBack", tr("One line &back"), Qt::Key_Comma, [&] { player.step(-1); });
    add(menu, "playbackLeap", tr("To the &next change"), Qt::Key_Greater, [&] { player.leap(1); });
    add(menu, "playbackLeapBack", tr("To the p&revious change"), Qt::Key_Less, [&] { player.leap(-1); });
    // It has Space only during playback; at other times that key steps the project.
    shell.addCommand(nullptr, {"playbackSpace",
                               {},
                               {},
                               [&] { player.step(1); },
                               [&] { return player.mode() == Player::Mode::Playback && player.replay(); }});
    menu->addSeparator();
    add(menu, "exercise", tr("&Exercise"), Qt::Key_E, [&] {
        if (player.mode() == Player::Mode::Exercise)
            player.end();
        else
            startExercise(shell);
    })->setCheckable(true);

    shell.historyControls().layout()->addWidget(makeTransport(shell, "history", false));
    addLearningDock(shell);
}

} // namespace espalier
