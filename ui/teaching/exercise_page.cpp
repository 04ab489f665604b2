#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/explain/exercise.h"
#include "core/tree/wording.h"
#include "ui/document/document.h"
#include "ui/panels/candidate_panel.h"
#include "ui/panels/row_list.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace espalier {
namespace {

constexpr int OptionHeight = 26;

class ExercisePage : public QWidget {
public:
    explicit ExercisePage(Shell& shell) : shell_(shell), player_(Player::of(shell)) {
        question_->setObjectName("exerciseQuestion");
        mark_->setObjectName("exerciseMark");
        tally_->setObjectName("exerciseTally");
        list_->setColumns(
            {{.text = [this](int row) { return options_[row].text; },
              .paint = [this](QPainter& painter, const QRect& rect, int row) { paintOption(painter, rect, row); }}});
        list_->tip = [this](int row) { return options_[row].text; };
        list_->picked = [this](int) { preview(); };
        list_->activated = [this](int) { proceed(); };
        list_->setMinimumHeight(56);
        connect(&shell, &Shell::lookChanged, this, &ExercisePage::fitList);
        connect(button_, &QPushButton::clicked, this, &ExercisePage::proceed);
        auto* foot = new QHBoxLayout;
        foot->setContentsMargins(14, 0, 10, 10);
        foot->addWidget(button_);
        foot->addStretch();
        foot->addWidget(tally_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 4, 0, 0);
        for (QLabel* label : {question_, mark_, comment_}) {
            label->setWordWrap(true);
            label->setContentsMargins(14, 0, 10, 0);
        }
        column->addWidget(question_);
        column->addWidget(list_, 100);
        column->addLayout(foot);
        column->addWidget(mark_);
        column->addWidget(comment_);
        column->addStretch(1);
        connect(&player_, &Player::moved, this, &ExercisePage::mirror);
        connect(&jobs_, &Jobs::failed, &shell, &Shell::complain);
        // Otherwise the attribute in hand would be the winner.
        connect(&shell.document(), &Document::changed, this, [this](Changes what) {
            if (asking_ && what.testFlag(Change::Selection))
                shell_.document().chooseAttribute(-1);
        });
    }

private:
    struct Answer {
        QString text;
        int value; // an attribute, −1 for a leaf, or a Verdict::Outcome
    };

    void paintOption(QPainter& painter, const QRect& rect, int row) const {
        const Theme& theme = Theme::current();
        const double radius = list_->scaled(12) / 2.0;
        const QPointF middle(rect.left() + radius + 1, rect.center().y() + 1);
        const bool picked = row == list_->markedRow();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen({picked ? theme.accent : theme.outline, 1.2});
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(middle, radius, radius);
        painter.setBrush(theme.accent);
        if (picked)
            painter.drawEllipse(middle, radius / 2.4, radius / 2.4);
        drawElided(painter, rect.adjusted(list_->scaled(20), 0, 0, 0), options_[row].text, list_->font(), theme.text);
    }

    // So that the button stands right below the answers.
    void fitList() { list_->setMaximumHeight(std::max(list_->scaled(OptionHeight) * int(options_.size()) + 4, 56)); }

    void mirror() {
        const auto replay = player_.replay();
        if (player_.mode() != Player::Mode::Exercise || !replay) {
            asked_ = -1;
            right_ = answered_ = 0;
            setAsking(false);
            pose(tr("Working out the questions…"), {});
            return;
        }
        const int moment = player_.moment();
        if (moment == asked_ || (asked_ >= 0 && moment == answerMoment(*replay, asked_)))
            return;
        asked_ = nextQuestion(*replay, moment) == moment ? moment : -1;
        setAsking(asked_ >= 0);
        if (asked_ >= 0)
            return ask(replay);
        pose(answered_ == 0 ? tr("The algorithm has nothing to decide here.")
                            : tr("That was the last question. You got %1 of %2 right.").arg(right_).arg(answered_),
             {});
        button_->setText(tr("Start again"));
        button_->setEnabled(true);
    }

    void setAsking(bool asking) {
        jobs_.cancelAll();
        if (std::exchange(asking_, asking) != asking)
            shell_.candidates().conceal(asking ? tr("The ranking is hidden until you answer. The counts that you "
                                                    "need are in the Arithmetic tab.")
                                               : QString());
        if (asking) {
            shell_.document().chooseAttribute(-1);
            showArithmetic(shell_, "score");
        }
    }

    void pose(const QString& question, std::vector<Answer> options) {
        question_->setText(question);
        list_->setRowCount(0);
        options_ = std::move(options);
        list_->setRowCount(int(options_.size()));
        fitList();
        mark_->hide();
        comment_->hide();
        button_->setText(tr("Check"));
        tally_->setText(answered_ > 0 ? tr("%1 of %2 right").arg(right_).arg(answered_) : QString());
        if (!options_.empty())
            list_->setFocus();
        list_->mark(-1);
        button_->setEnabled(false);
    }

    void ask(const std::shared_ptr<const Replay>& replay) {
        const Path path = replay->pathAt(asked_);
        const QString name = nodeText(replay->work().schema(), shell_.document().shownTree(), path);
        if (const Verdict* verdict = replay->verdictAt(asked_)) {
            using enum Verdict::Outcome;
            std::vector<Answer> options{{tr("Prune"), int(Pruned)}, {tr("Keep"), int(Kept)}};
            if (verdict->asRaised)
                options.push_back({tr("Raise its largest branch"), int(Raised)});
            return pose(tr("What does pruning do at %1?").arg(name), options);
        }
        const QString question = tr("Which test does the algorithm choose at %1?").arg(name);
        pose(question, {});
        jobs_.run(
            "question",
            [study = *shell_.document().study(), replay, path](const Watch& watch) {
                return Explainer::at(study, replay->work(), path, watch);
            },
            [this, question](Explainer node) {
                node_ = std::move(node);
                std::vector<Answer> options;
                for (const Candidate* each : node_->testsToOffer())
                    options.push_back({testTitle(shell_.document().schema(), *each->test), each->attribute});
                options.push_back({tr("None: it is a leaf"), -1});
                pose(question, options);
            });
    }

    void preview() {
        button_->setEnabled(true);
        if (!asking_ || player_.replay()->verdictAt(asked_))
            return;
        shell_.document().select(player_.replay()->pathAt(asked_));
        shell_.document().chooseAttribute(options_[list_->markedRow()].value);
    }

    void proceed() {
        const auto replay = player_.replay();
        if (!replay)
            return;
        if (asked_ < 0) {
            right_ = answered_ = 0;
            startExercise(shell_);
        } else if (!asking_) {
            const int next = nextQuestion(*replay, asked_ + 1);
            player_.seek(next < 0 ? replay->size() - 1 : next);
        } else if (list_->markedRow() >= 0) {
            check(*replay, options_[list_->markedRow()].value);
        }
    }

    void check(const Replay& replay, int answer) {
        const Verdict* verdict = replay.verdictAt(asked_);
        const Marking marking = verdict ? markVerdict(*verdict, Verdict::Outcome(answer))
                                        : markTest(replay.work().schema(), *node_, answer);
        ++answered_;
        right_ += marking.isRight ? 1 : 0;
        setTone(mark_, marking.isRight ? "heading" : "warning");
        mark_->setText(marking.isRight ? tr("✓ Right") : tr("✗ Not quite"));
        comment_->setText(marking.comment + ' ' + tr("The Arithmetic tab works it out."));
        mark_->show();
        comment_->show();
        tally_->setText(tr("%1 of %2 right").arg(right_).arg(answered_));
        button_->setText(tr("Next"));
        setAsking(false);
        player_.seek(answerMoment(replay, asked_));
        showArithmetic(shell_, "score");
    }

    Shell& shell_;
    Player& player_;
    QLabel* question_ = makeLabel({}, "heading");
    RowList* list_ = new RowList("exerciseOptions", tr("Answers"), OptionHeight);
    QLabel* mark_ = makeLabel();
    QLabel* comment_ = makeLabel();
    QPushButton* button_ = makeButton({}, "exerciseButton", "primary");
    QLabel* tally_ = makeLabel({}, "muted");
    std::vector<Answer> options_;
    std::optional<Explainer> node_;
    int asked_ = -1; // the question's moment
    bool asking_ = false;
    int answered_ = 0;
    int right_ = 0;
    Jobs jobs_{this};
};

} // namespace

QWidget* makeExercisePage(Shell& shell) {
    return new ExercisePage(shell);
}

void startExercise(Shell& shell, bool pruning) {
    Player::of(shell).end();
    Player::of(shell).go(Player::Mode::Exercise, [pruning](const Replay& replay) {
        const int first = nextQuestion(replay, pruning ? replay.firstPruning() : 0);
        return first < 0 ? replay.size() - 1 : first;
    });
}

} // namespace espalier
