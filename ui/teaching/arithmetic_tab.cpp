#include "core/base/error.h"
#include "core/explain/explainer.h"
#include "ui/document/discard.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/panels/candidate_panel.h"
#include "ui/teaching/blackboard.h"
#include "ui/teaching/curtain.h"
#include "ui/teaching/latex.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

namespace espalier {
namespace {

constexpr int BoardMargin = 14;
constexpr size_t MostCountTables = 40;

class BoardView : public QAbstractScrollArea {
public:
    BoardView() {
        setNames(this, "arithmetic", tr("The arithmetic"));
        setFocusPolicy(Qt::TabFocus);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    }

    const Explanation& explanation() const { return explanation_; }
    void setExplanation(Explanation explanation) {
        explanation_ = std::move(explanation);
        setAccessibleDescription(explanationText(explanation_));
        typeset();
    }

protected:
    void resizeEvent(QResizeEvent*) override { typeset(); }
    void paintEvent(QPaintEvent*) override {
        QPainter painter(viewport());
        PainterCanvas canvas(painter);
        QPointF corner(BoardMargin, 2 - verticalScrollBar()->value());
        for (const Blackboard::Strip& strip : board_.strips()) {
            if (corner.y() + strip.height > 0 && corner.y() < height())
                strip.paint(canvas, corner, Theme::current());
            corner.ry() += strip.height;
        }
    }

private:
    void typeset() {
        board_ = Blackboard(explanation_, viewport()->width() - BoardMargin - 2, QApplication::font().pixelSize());
        verticalScrollBar()->setRange(0, int(board_.height()) + BoardMargin - viewport()->height());
        verticalScrollBar()->setPageStep(viewport()->height());
        verticalScrollBar()->setSingleStep(fontMetrics().height());
        viewport()->update();
    }

    Explanation explanation_;
    Blackboard board_{{}, 0, 1};
};

// What the tab is asked to work out, for a job.
struct ArithmeticTask {
    Study study;
    Work work;
    std::shared_ptr<const Document::Inspection> node;
    std::optional<Candidate> candidate;
    QString topic;
    bool concealed;
    std::shared_ptr<const PruningLog> log;
    Explanation out;

    void run(const Watch& watch) {
        const Explainer explainer(study, work, node->path, node->inspector, node->ranking);
        const Stop stop = node->node->stop;
        if (concealed)
            return showCounts(explainer);
        if (topic == u"verdict")
            return showVerdict(watch);
        const qsizetype criterion = settingInfo("criterion").words.indexOf(topic);
        if (criterion < 0 && stop == Stop::Pruned && work.pruned && wasPrunedByRule(watch))
            showVerdict(watch);
        else if (criterion < 0 && stop != Stop::None && stop != Stop::Open)
            out = explainer.stop(stop);
        if (topic != u"choice" && candidate && (criterion >= 0 || !node->node->stats.isPure()))
            out.append(explainer.score(*candidate, criterion < 0 ? std::nullopt : std::optional(Criterion(criterion))));
        const bool isTied = candidate && candidate->tied && explainer.isBest(*candidate);
        if (node->ranking.stop == Stop::None && (topic == u"choice" || (criterion < 0 && isTied)))
            out.append(explainer.choice());
        if (out.passages.empty())
            out = explainer.stop(node->ranking.stop);
    }

    void showCounts(const Explainer& explainer) {
        for (const Candidate* test : explainer.testsToOffer(MostCountTables))
            out.append(explainer.counts(*test));
        if (out.passages.empty())
            out.say(tr("No attribute offers a test here."));
    }

    int verdict(const Watch& watch) {
        if (!log)
            log = std::make_shared<const PruningLog>(study, work, watch);
        return log->verdictAt(node->path);
    }
    bool wasPrunedByRule(const Watch& watch) {
        const int index = verdict(watch);
        return index >= 0 && log->verdicts()[index].outcome == Verdict::Outcome::Pruned;
    }
    void showVerdict(const Watch& watch) {
        if (work.recipe.value("prune") == u"none")
            out.say(tr("The recipe has no pruning rule. Choose one in Settings."));
        else if (const int index = verdict(watch); index >= 0)
            out = log->explain(index);
        else
            out.say(tr("Pruning gives no verdict here. Select a node that was split."));
    }
};

class ArithmeticTab : public Tab {
public:
    explicit ArithmeticTab(Shell& shell) : Tab(shell, Change::Ranking | Change::Choice), player_(Player::of(shell)) {
        setNames(topic_, "arithmeticTopic", tr("What to work out"));
        topic_->setFocusPolicy(Qt::TabFocus);
        topic_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(topic_, &QComboBox::activated, this, [this] { setTopic(topic_->currentData().toString()); });
        auto* copies = new QMenu(this);
        const auto offer = [&](const char* name, const QString& text, QString (*write)(const Explanation&)) {
            const auto copy = [this, write] { QApplication::clipboard()->setText(write(board_->explanation())); };
            copies->addAction(text, this, copy)->setObjectName(name);
        };
        offer("copyArithmetic", tr("As text"), explanationText);
        offer("copyArithmeticLatex", tr("As LaTeX"), explanationLatex);
        connect(taller_, &QPushButton::clicked, this, [this] { setTall(!tall_); });

        auto* top = new QHBoxLayout;
        top->setContentsMargins(BoardMargin, 6, 10, 4);
        top->addWidget(topic_);
        top->addStretch();
        top->addWidget(taller_);
        top->addWidget(makeMenuButton(tr("Copy"), "arithmeticCopy", copies));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(2);
        column->addLayout(top);
        column->addWidget(board_, 1);
        connect(&player_, &Player::moved, this, &ArithmeticTab::invalidate);
    }

    void setTopic(const QString& topic) {
        chosen_ = topic;
        board_->verticalScrollBar()->setValue(0);
        invalidate();
    }

private:
    void setTall(bool tall) {
        tall_ = tall;
        taller_->setText(tall ? tr("Show the ranking") : tr("More room"));
        curtain_.draw(tall ? QWidgetList{shell().candidates().parentWidget()} : QWidgetList());
    }

    void leave() override { setTall(false); }

    void offerTopics() {
        topic_->clear();
        topic_->addItem(tr("The method’s score"), "score");
        for (const QString& key : Recipe().choices("criterion", document().schema()))
            topic_->addItem(choiceText(key), key);
        topic_->addItem(tr("Choice or stop rule"), "choice");
        topic_->addItem(tr("Pruning verdict"), "verdict");
        topic_->setCurrentIndex(std::max(topic_->findData(chosen_), 0));
        topic_->setEnabled(!shell().candidates().isConcealed());
    }

    void refresh() override {
        offerTopics();
        const bool concealed = shell().candidates().isConcealed();
        const auto replay = player_.replay();
        if (const Verdict* verdict = replay ? replay->verdictAt(player_.moment()) : nullptr;
            verdict && verdict->path == document().selection()) {
            const int index = (*replay)[player_.moment()].subject;
            topic_->setCurrentIndex(topic_->findData("verdict"));
            return board_->setExplanation(concealed ? replay->log()->facts(index) : replay->log()->explain(index));
        }
        if (document().visitor() && !document().visitor()->inspectable)
            return setNotice(tr("This tree grew on other rows or weights, so its scores are not worked out."));
        if (!document().inspection())
            return concealed ? board_->setExplanation({}) : void();

        Work work = replay ? replay->work() : document().work();
        if (work.grown != logged_.grown || work.recipe != logged_.recipe || work.guidance != logged_.guidance)
            discard(std::move(log_));
        logged_ = work;
        work.model.trees = {document().shownTree()};
        work.pruned = replay ? replay->log() != nullptr : work.pruned;
        const auto& choice = document().choice();
        if (!concealed && !choice && document().attribute() >= 0)
            return; // its test is being scored
        const ArithmeticTask task{*document().study(),
                                  work,
                                  document().inspection(),
                                  choice ? std::optional(choice->candidate) : std::nullopt,
                                  topic_->currentData().toString(),
                                  concealed,
                                  replay && replay->log() ? replay->log() : log_};
        jobs().run(
            "arithmetic",
            [task](const Watch& watch) {
                ArithmeticTask done = task;
                done.run(watch);
                return done;
            },
            [this](ArithmeticTask done) {
                log_ = std::move(done.log);
                board_->setExplanation(std::move(done.out));
            });
    }

    Player& player_;
    QComboBox* topic_ = new QComboBox;
    QPushButton* taller_ = makeButton(tr("More room"), "arithmeticRoom", "link");
    BoardView* board_ = new BoardView;
    Curtain curtain_{shell(), this};
    QString chosen_;
    bool tall_ = false;
    Work logged_; // what log_ was made from
    std::shared_ptr<const PruningLog> log_;
};

} // namespace

void showArithmetic(Shell& shell, const QString& topic) {
    static_cast<ArithmeticTab*>(shell.showTab("arithmeticTab"))->setTopic(topic);
}

void installArithmetic(Shell& shell) {
    shell.addTab(Shell::Area::Node, {"arithmeticTab", tr("Arithmetic"), [&shell] { return new ArithmeticTab(shell); }});
}

} // namespace espalier
