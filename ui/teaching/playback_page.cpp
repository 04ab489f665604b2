#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/tree/wording.h"
#include "ui/document/document.h"
#include "ui/panels/row_list.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QPainter>

namespace espalier {
namespace {

constexpr int MostQueued = 200;

struct CodeLine {
    int indent;
    QString text;
    std::vector<Replay::Line> runsAt;
};

std::vector<CodeLine> growthCode() {
    using enum Replay::Line;
    return {{0, tr("put the root in the queue"), {Start}},
            {0, tr("while a node waits:"), {Limit}},
            {1, tr("take the next node"), {Take}},
            {1, tr("check the stop rules"), {Check}},
            {2, tr("if one holds: a leaf"), {Leaf}},
            {1, tr("score the tests"), {Score}},
            {1, tr("choose the best"), {Choose}},
            {1, tr("divide the rows"), {Divide}},
            {0, tr("return the tree"), {End}}};
}

std::vector<CodeLine> pruningCode() {
    using enum Replay::Line;
    return {{0, tr("take the grown tree"), {Collapse}},       {0, tr("for each test, bottom-up:"), {}},
            {1, tr("charge it as a leaf"), {Compare}},        {1, tr("charge it as it is"), {Compare}},
            {1, tr("keep the cheaper"), {Decide, CutByHand}}, {0, tr("return the tree"), {End}}};
}

class Pseudocode : public QWidget {
public:
    Pseudocode() { setNames(this, "pseudocode", tr("The algorithm")); }

    void show(std::vector<CodeLine> code, Replay::Line running) {
        code_ = std::move(code);
        running_ = running;
        const auto found = std::ranges::find_if(code_, [&](const CodeLine& line) { return runs(line); });
        setAccessibleDescription(found == code_.end() ? QString() : found->text);
        updateGeometry();
        update();
    }
    QSize sizeHint() const override { return {font().pixelSize() * 14, lineHeight() * int(code_.size())}; }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        const Theme& theme = Theme::current();
        for (QRect rect(0, 0, width(), lineHeight()); const CodeLine& line : code_) {
            if (runs(line))
                drawRowTint(painter, rect, true);
            drawElided(painter, rect.adjusted(14 + line.indent * font().pixelSize(), 0, -6, 0), line.text,
                       resized(font(), 0, runs(line)), runs(line) ? theme.accent : theme.mutedText);
            rect.translate(0, lineHeight());
        }
    }

private:
    int lineHeight() const { return font().pixelSize() * 3 / 2 + 2; }
    bool runs(const CodeLine& line) const { return std::ranges::count(line.runsAt, running_) > 0; }

    std::vector<CodeLine> code_;
    Replay::Line running_ = Replay::Line::Start;
};

class PlaybackPage : public QWidget {
public:
    explicit PlaybackPage(Shell& shell) : shell_(shell), player_(Player::of(shell)) {
        sentence_->setObjectName("playbackSentence");
        sentence_->setWordWrap(true);
        sentence_->setAlignment(Qt::AlignTop);
        progress_->setObjectName("playbackProgress");
        queue_->setColumns({{{}, 0, [this](int row) { return waiting_[row].name; }},
                            {{}, 54, [this](int row) { return waiting_[row].rows; }, Qt::AlignRight, true}});
        queue_->tip = [this](int row) { return waiting_[row].name; };
        queue_->picked = [this](int row) { shell_.document().select(Path(waiting_[row].path)); };
        queue_->setMinimumHeight(24);
        queue_->setFocusPolicy(Qt::TabFocus);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 2, 0, 0);
        column->setSpacing(6);
        column->addWidget(makeTransport(shell, "playback", true));
        for (QLabel* label : {progress_, sentence_, queueTitle_})
            label->setContentsMargins(14, 0, 10, 0);
        column->addWidget(progress_);
        column->addWidget(code_);
        column->addWidget(sentence_);
        column->addWidget(queueTitle_);
        column->addWidget(queue_, 1);
        connect(&player_, &Player::moved, this, &PlaybackPage::mirror);
        connect(&shell, &Shell::lookChanged, this, &PlaybackPage::mirror);
    }

private:
    struct Waiting {
        Path path;
        QString name;
        QString rows;
    };

    void mirror() {
        if (player_.mode() != Player::Mode::Playback)
            return;
        const auto replay = player_.replay();
        const int moment = player_.moment();
        sentence_->setText(replay ? replay->sentenceAt(moment) : tr("Working out the construction…"));
        // Room for the longest usual sentence, so that the queue stays where it is.
        const int line = fontMetrics().lineSpacing();
        const int needed =
            fontMetrics().boundingRect({0, 0, width() - 24, 0}, Qt::TextWordWrap, sentence_->text()).height();
        sentence_->setFixedHeight(std::clamp(needed, 4 * line, 7 * line) + 4);
        sentence_->setToolTip(plainTip(sentence_->text()));
        progress_->setText(replay ? replay->progressAt(moment) : QString());
        const bool prunes = replay && moment >= replay->firstPruning() && replay->firstPruning() < replay->size() - 1;
        code_->show(prunes ? pruningCode() : growthCode(), replay ? (*replay)[moment].line : Replay::Line::Start);
        queue_->setRowCount(0);
        waiting_.clear();
        int count = 0;
        for (const Path& path : replay ? replay->queueAt(moment, MostQueued, &count) : std::vector<Path>()) {
            const Work& work = replay->work();
            waiting_.push_back({path, nodeText(work.schema(), work.grown, path).remove(u'“').remove(u'”'),
                                compactText(work.grown.at(path).stats.weight)});
        }
        queueTitle_->setText(prunes       ? QString()
                             : count == 0 ? tr("The queue is empty")
                                          : tr("Queue of %1").arg(groupedText(count)));
        queue_->setRowCount(int(waiting_.size()));
        queue_->mark(!waiting_.empty() && waiting_.front().path == replay->pathAt(moment) ? 0 : -1);
    }

    Shell& shell_;
    Player& player_;
    QLabel* progress_ = makeLabel({}, "muted");
    Pseudocode* code_ = new Pseudocode;
    QLabel* sentence_ = makeLabel();
    QLabel* queueTitle_ = makeLabel({}, "heading");
    RowList* queue_ = new RowList("playbackQueue", tr("The queue of open nodes"), 24);
    std::vector<Waiting> waiting_;
};

} // namespace

QWidget* makePlaybackPage(Shell& shell) {
    return new PlaybackPage(shell);
}

} // namespace espalier
