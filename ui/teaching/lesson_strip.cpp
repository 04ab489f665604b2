#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/teaching/curtain.h"
#include "ui/teaching/lesson.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace espalier {
namespace {

// The text of a lesson above the tree. It sets the window up for each step.
class LessonStrip : public QFrame {
public:
    explicit LessonStrip(Shell& shell) : shell_(shell), document_(shell.document()) {
        setNames(this, "lessonStrip", tr("Lesson"));
        setTone(this, "banner");
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
        text_->setObjectName("lessonText");
        text_->setWordWrap(true);
        QPushButton* close = makeButton({}, "lessonClose", "link");
        close->setIcon(themedIcon("x-lg"));
        close->setIconSize({11, 11});
        close->setAccessibleName(tr("Leave the lesson"));
        close->setToolTip(close->accessibleName());
        back_->setToolTip(tr("The previous step (Page Up)"));
        next_->setToolTip(tr("The next step (Page Down)"));
        auto* head = new QHBoxLayout;
        for (QWidget* part : QWidgetList{title_, place_, back_, next_, close})
            head->addWidget(part, part == place_ ? 1 : 0);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(14, 6, 8, 9);
        column->setSpacing(3);
        column->addLayout(head);
        column->addWidget(text_);
        connect(back_, &QPushButton::clicked, this, [this] { turn(-1); });
        connect(next_, &QPushButton::clicked, this, [this] { turn(1); });
        connect(close, &QPushButton::clicked, this, &LessonStrip::leave);
        connect(&document_, &Document::changed, this, [this](Changes what) {
            if (what & Change::Data)
                leave();
        });
        connect(&shell, &Shell::lookChanged, this, &LessonStrip::shareRightColumn, Qt::QueuedConnection);
        hide();
    }

    void start(const Lesson& lesson) {
        const auto open = [this, lesson] {
            const Recipe& recipe = lesson.steps.front().tree.recipe;
            document_.start(lesson.source, recipe, {}, [this, lesson, recipe] {
                lesson_ = lesson;
                built_ = {LessonTree{recipe}, serial()};
                show();
                go(0);
            });
        };
        // What a lesson did by itself is nobody's work.
        const auto& steps = document_.steps();
        const bool isUntouched = isVisible() && std::all_of(steps.begin() + 1, steps.end(),
                                                            [](const auto& step) { return step.who == tr("lesson"); });
        isUntouched ? open() : shell_.confirmDiscard(open);
    }

    bool canTurn(int steps) const {
        return !isHidden() && step_ + steps >= 0 && step_ + steps < std::ssize(lesson_.steps);
    }
    void turn(int steps) { go(step_ + steps); }

private:
    int serial() const { return document_.steps()[document_.currentStep()].serial; }

    void leave() {
        if (isHidden())
            return;
        hide();
        ++visit_;
        Player::of(shell_).end();
        closeSideBySide(shell_);
        curtain_.lift();
        shell_.updateCommands();
    }

    void go(int index) {
        const int count = int(lesson_.steps.size());
        if (index == count)
            return leave();
        const LessonStep step = lesson_.steps[step_ = index];
        title_->setText(lesson_.title);
        place_->setText(tr("%1 of %2").arg(index + 1).arg(count));
        text_->setText(step.text);
        back_->setEnabled(index > 0);
        next_->setText(index + 1 < count ? tr("Next") : tr("Finish"));
        shell_.updateCommands();
        const auto present = [this, step, visit = ++visit_] {
            if (visit != visit_)
                return;
            built_ = {step.tree, serial()};
            shell_.attempt([&] { arrange(step); });
        };
        if (built_ == std::pair(step.tree, serial()) && !(document_.isBusy() && document_.canUndo()))
            return present();
        const auto build = [tree = step.tree](Draft& draft) {
            draft.work = tree.build(*draft.study, draft.watch);
            draft.who = tr("lesson");
        };
        document_.revise(tr("%1, step %2").arg(lesson_.title, QString::number(index + 1)), build, {}, present);
    }

    void arrange(const LessonStep& step) {
        Player& player = Player::of(shell_);
        player.end();
        closeSideBySide(shell_);
        // Only the panels that the step speaks of.
        QWidgetList unused = docksIn(shell_, Qt::LeftDockWidgetArea | Qt::BottomDockWidgetArea);
        for (const QString& tab : step.tabs)
            if (const QWidget* page = shell_.showTab(tab))
                unused.removeIf([page](const QWidget* dock) { return dock->isAncestorOf(page); });
        curtain_.draw(unused);
        if (!step.arithmetic.isEmpty())
            showArithmetic(shell_, step.arithmetic);
        document_.select(step.node);
        if (step.attribute.isEmpty())
            document_.resetChoice();
        else
            document_.chooseAttribute(document_.schema().requireAttribute(step.attribute));
        shell_.treePane().view().fit();
        shell_.treePane().setFocus();
        shareRightColumn();

        const bool pruning = step.view.startsWith("pruning");
        if (step.view.endsWith("playback"))
            player.go(Player::Mode::Playback,
                      [pruning](const Replay& replay) { return pruning ? replay.firstPruning() : 0; });
        else if (step.view.endsWith("exercise"))
            startExercise(shell_, pruning);
        else if (!step.view.isEmpty())
            showSideBySide(shell_, step.view, step.leaves, step.splitsShown);
    }

    // The ranking gets the height that its rows need, and the arithmetic the rest.
    void shareRightColumn() {
        if (isHidden())
            return;
        QMainWindow& workspace = shell_.workspace();
        const int rows = std::min(int(document_.schema().attributes.size()), 6);
        const int needed = (150 + 28 * rows) * QApplication::font().pixelSize() / UsualFontPixels;
        workspace.resizeDocks(
            {workspace.findChild<QDockWidget*>("candidatesDock"), workspace.findChild<QDockWidget*>("nodeDock")},
            {needed, workspace.height() - 44 - needed}, Qt::Vertical);
    }

    Shell& shell_;
    Document& document_;
    QLabel* title_ = makeLabel({}, "heading");
    QLabel* place_ = makeLabel({}, "muted");
    QLabel* text_ = makeLabel();
    QPushButton* back_ = makeButton(tr("Back"), "lessonBack");
    QPushButton* next_ = makeButton({}, "lessonNext", "primary");
    Lesson lesson_;
    int step_ = 0;
    int visit_ = 0;                    // so that a slow step cannot overtake a later one
    std::pair<LessonTree, int> built_; // the tree last built, and the serial of the document's step that holds it
    Curtain curtain_{shell_, this};
};

} // namespace

void installLessons(Shell& shell) {
    auto* strip = new LessonStrip(shell);
    shell.treePane().addAbove(strip);
    QMenu* menu = shell.menu(Shell::Menu::Learn)->addMenu(tr("&Lessons"));
    for (const Lesson& lesson : builtInLessons())
        shell.addCommand(
            menu, {lesson.name + "Lesson", menuText(lesson.title), {}, [strip, lesson] { strip->start(lesson); }});
    // The keys that a presenter's remote control sends.
    const auto addTurn = [&](const QString& name, const QString& text, Qt::Key key, int steps) {
        shell.addCommand(Shell::Menu::Learn,
                         {name, text, key, [=] { strip->turn(steps); }, [=] { return strip->canTurn(steps); }});
    };
    addTurn("lessonStepNext", tr("Next step of &the lesson"), Qt::Key_PageDown, 1);
    addTurn("lessonStepBack", tr("Pre&vious step of the lesson"), Qt::Key_PageUp, -1);
    shell.menu(Shell::Menu::Learn)->addSeparator();
}

} // namespace espalier
