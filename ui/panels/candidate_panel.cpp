#include "ui/panels/candidate_panel.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/tree/wording.h"
#include "ui/document/edits.h"
#include "ui/panels/candidate_cells.h"
#include "ui/panels/row_list.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QResizeEvent>

namespace espalier {
namespace {

constexpr int LongestNoteShown = 140;
constexpr int ButtonRowGaps = 42;

} // namespace

CandidatePanel::CandidatePanel(Shell& shell)
    : shell_(shell), document_(shell.document()), list_(new RowList("candidates", tr("Candidate tests"), 28)),
      content_(new QWidget), cover_(makeLabel({}, "notice")), summary_(new QWidget),
      figures_(new ElidedLabel({}, "muted")), reason_(makeLabel({}, "muted")),
      apply_(makeButton({}, "applyButton", "primary")), leaf_(makeButton(tr("Make leaf"), "leafButton")),
      forceMenu_(new QMenu(tr("Force"), this)), forbidMenu_(new QMenu(tr("Forbid"), this)),
      columnsMenu_(new QMenu(this)) {
    buildList();
    QPushButton* columns = makeButton(tr("Columns"), "columnsButton", "link");
    connect(columns, &QPushButton::clicked, this, [this, columns] {
        fillColumnsMenu();
        columnsMenu_->popup(columns->mapToGlobal(columns->rect().bottomLeft()));
    });
    columnsMenu_->setObjectName("columnsMenu");
    figures_->setObjectName("nodeFigures");
    auto* heading = new QHBoxLayout(summary_);
    heading->setContentsMargins(0, 0, 0, 0);
    heading->addWidget(figures_);
    heading->addWidget(columns);

    reason_->setObjectName("reason");
    reason_->setWordWrap(true);
    reason_->setContentsMargins(14, 7, 12, 0);
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(14, 7, 10, 10);
    buttons->setSpacing(6);
    buttons->addWidget(apply_);
    buttons->addWidget(makeMenuButton(tr("Force"), "forceButton", forceMenu_));
    buttons->addWidget(makeMenuButton(tr("Forbid"), "forbidButton", forbidMenu_));
    buttons->addWidget(leaf_);
    buttons->addStretch();
    apply_->setMinimumWidth(60);
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(list_, 1);
    column->addWidget(reason_);
    column->addLayout(buttons);
    cover_->setObjectName("candidatesNotice");
    cover_->setAlignment(Qt::AlignCenter);
    cover_->setWordWrap(true);
    cover_->hide();
    auto* all = new QVBoxLayout(this);
    all->setContentsMargins(0, 0, 0, 0);
    all->addWidget(content_);
    all->addWidget(cover_);

    connect(apply_, &QPushButton::clicked, this, [this] { shell_.command("apply")->trigger(); });
    connect(leaf_, &QPushButton::clicked, this, [this] {
        shell_.command(document_.selectedNode().stop == Stop::ByHand ? "reopen" : "makeLeaf")->trigger();
    });
    connect(&document_, &Document::changed, this, &CandidatePanel::mirror);
    connect(&jobs_, &Jobs::failed, &shell, &Shell::complain);
}

void CandidatePanel::buildList() {
    list_->tip = [this](int row) { return candidateTip(rows_[row].candidate, shown_->ranking, *shown_->schema); };
    list_->picked = [this](int row) {
        if (shown_->schema != document_.work().model.schema)
            return;
        const Candidate candidate = rows_[row].candidate;
        if (rows_[row].rank >= 0 || !candidate.test)
            document_.chooseAttribute(candidate.attribute);
        else
            document_.chooseTest(*candidate.test);
    };
    list_->activated = [this](int) { shell_.command("apply")->trigger(); };
    list_->pressed = [this](int row, const QPoint& position) {
        const bool onChevron = position.x() < 14 + ChevronWidth && rows_[row].rank >= 0;
        if (onChevron)
            expand(row, !isExpanded(row));
        return onChevron;
    };
    list_->keyPressed = [this](int row, int key) {
        const bool sideways = key == Qt::Key_Left || key == Qt::Key_Right;
        if (sideways && rows_[row].rank >= 0)
            expand(row, key == Qt::Key_Right);
        return sideways;
    };
    list_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(list_, &QWidget::customContextMenuRequested, this, [this](const QPoint& position) {
        shell_.findChild<QMenu*>("attributeMenu")->popup(list_->viewport()->mapToGlobal(position));
    });
}

void CandidatePanel::mirror(Changes what) {
    if (!document_.isOpen())
        return;
    if (what & Change::Ranking) {
        jobs_.cancelAll();
        if (document_.inspection() || (what & Change::Data))
            takeRanking();
        updateCover();
    }
    if (what & Change::Choice)
        markChoice();
    updateButtons();
}

void CandidatePanel::takeRanking() {
    const bool sameNode = shown_ && document_.inspection() && shown_->path == document_.inspection()->path;
    list_->setRowCount(0);
    rows_.clear();
    shown_ = document_.inspection();
    if (!shown_) {
        figures_->clear();
        return reason_->clear();
    }
    const Ranking& ranking = shown_->ranking;
    bestMerit_ = 0;
    for (const Candidate& candidate : listedCandidates(ranking)) {
        rows_.push_back({candidate, int(rows_.size())});
        if (candidate.test && std::isfinite(candidate.merit) && candidate.obstacle != Obstacle::SetAside)
            bestMerit_ = std::max(bestMerit_, candidate.merit);
    }
    const Node& node = *shown_->node;
    figures_->setText(rowsText(node.stats.weight) + " · " + ranking.impurityName + ' ' + compactText(ranking.impurity));
    const bool stopped = node.isLeaf() && !node.isOpen();
    if (node.stop == Stop::ByHand)
        reason_->setText(node.note.isEmpty() ? tr("A leaf by hand.")
                                             : tr("A leaf by hand: “%1”").arg(node.note.left(LongestNoteShown)));
    else
        reason_->setText(stopped ? tr("A leaf: %1.").arg(stopText(node.stop)) : ranking.reason);
    setColumns();
    list_->setRowCount(int(rows_.size()));
    if (!sameNode)
        list_->scrollToTop();
}

void CandidatePanel::conceal(const QString& text) {
    concealment_ = text;
    updateCover();
    document_.resetChoice();
    shell_.updateCommands();
}

void CandidatePanel::updateCover() {
    QString text = concealment_;
    if (text.isEmpty() && document_.isOpen() && !document_.study())
        text = tr("Ranking the tests needs the table’s rows.");
    else if (text.isEmpty() && document_.visitor() && !document_.visitor()->inspectable)
        text = tr("This tree grew on other rows or weights, so its tests are not ranked.");
    cover_->setText(text);
    cover_->setVisible(!text.isEmpty());
    content_->setVisible(text.isEmpty());
    summary_->setVisible(text.isEmpty());
}

void CandidatePanel::markChoice() {
    const auto& choice = document_.choice();
    const auto isChosen = [&](const Row& row) { return row.candidate.attribute == document_.attribute(); };
    const int marked = list_->markedRow();
    const bool onAlternative =
        marked >= 0 && isChosen(rows_[marked]) && (!choice || choice->candidate.test == rows_[marked].candidate.test);
    if (onAlternative || (document_.attribute() < 0 && !document_.inspection()))
        return;
    const auto found = std::ranges::find_if(rows_, isChosen);
    list_->mark(found == rows_.end() ? -1 : int(found - rows_.begin()));
}

void CandidatePanel::updateButtons() {
    const Node& node = document_.selectedNode();
    leaf_->setText(node.stop == Stop::ByHand ? tr("Reopen") : tr("Make leaf"));
    leaf_->setEnabled(document_.canEdit());
    const auto& choice = document_.choice();
    if (!choice)
        return;
    const std::optional<Test>& test = choice->candidate.test;
    const bool isOwn = node.split && node.split->test == test;
    const QString& name = document_.schema().attributes[choice->candidate.attribute].name;
    apply_->setText(isOwn ? tr("Pin this test") : menuText(tr("Split on %1").arg(name)));
    int wanted = ButtonRowGaps;
    for (const QPushButton* button : content_->findChildren<QPushButton*>())
        wanted += button->sizeHint().width();
    if (wanted > width())
        apply_->setText(isOwn ? tr("Pin") : tr("Split"));
    apply_->setEnabled(shell_.command("apply")->isEnabled());
    if (isOwn && node.pinned && !apply_->isEnabled())
        apply_->setText(tr("Pinned"));
}

void CandidatePanel::resizeEvent(QResizeEvent* event) {
    if (!document_.isOpen())
        return;
    updateButtons();
    if ((event->oldSize().width() < widthForBranches_) != (width() < widthForBranches_)) {
        setColumns();
        markChoice();
    }
}

bool CandidatePanel::isExpanded(int row) const {
    return row + 1 < int(rows_.size()) && rows_[row + 1].rank < 0;
}

void CandidatePanel::expand(int row, bool open) {
    if (open == isExpanded(row) || !rows_[row].candidate.test)
        return;
    const int rank = rows_[row].rank;
    const auto replace = [this, rank](const std::vector<Candidate>& others) {
        list_->mark(-1);
        auto place = std::ranges::find(rows_, rank, &Row::rank) + 1;
        place = rows_.erase(place, std::find_if(place, rows_.end(), [](const Row& each) { return each.rank >= 0; }));
        for (const Candidate& other : others)
            if (other.test)
                place = rows_.insert(place, {other, -1}) + 1;
        list_->setRowCount(int(rows_.size()));
        markChoice();
    };
    if (!open)
        return replace({});
    const int attribute = rows_[row].candidate.attribute;
    jobs_.run(
        QString::number(attribute),
        [inspector = shown_->inspector, attribute](const Watch&) { return inspector.alternatives(attribute); },
        replace);
}

void installCandidates(Shell& shell) {
    auto* panel = new CandidatePanel(shell);
    shell.setCandidates(panel);
    Dock* dock = shell.addPanel("candidatesDock", tr("Candidate tests"), panel, Qt::RightDockWidgetArea);
    dock->heading().addWidget(panel->summary());
    // The node's tabs go below it.
    shell.workspace().addDockWidget(Qt::RightDockWidgetArea, shell.findChild<QDockWidget*>("nodeDock"));
}

} // namespace espalier
