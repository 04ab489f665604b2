// The side of CandidatePanel that chooses and paints its columns.
#include "ui/panels/candidate_panel.h"

#include "ui/panels/candidate_cells.h"
#include "ui/panels/row_list.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"

#include <QMenu>
#include <QPainter>

namespace espalier {
namespace {

constexpr int BranchesWidth = 84;
constexpr int LeastTestWidth = 176;

QString figureKey(Figure figure) {
    return "figure" + QString::number(int(figure));
}

} // namespace

void CandidatePanel::setColumns() {
    if (!shown_)
        return;
    const auto dim = [this](QPainter& painter, int row) {
        painter.setOpacity(rows_[row].candidate.isAllowed() ? 1 : 0.4);
    };
    const auto nameOf = [this](int row) {
        const Candidate& candidate = rows_[row].candidate;
        return rows_[row].rank < 0 && candidate.test ? kindText(candidate.test->kind)
                                                     : shown_->schema->attributes[candidate.attribute].name;
    };
    const auto testOf = [this](int row) {
        const Candidate& candidate = rows_[row].candidate;
        return candidateText(candidate, *shown_->schema) + (candidate.approximate ? tr(" (approximate)") : QString());
    };
    const auto scoreOf = [this](int row) {
        return rows_[row].candidate.test ? scoreText(rows_[row].candidate.score) : QString();
    };
    const auto paintTest = [=, this](QPainter& painter, QRect rect, int row) {
        const Theme& theme = Theme::current();
        const auto& [candidate, rank] = rows_[row];
        if (rank >= 0 && candidate.test)
            themedIcon(isExpanded(row) ? "chevron-down" : "chevron-right")
                .paint(&painter, {rect.left() - 2, rect.center().y() - 3, 9, 9});
        rect.setLeft(rect.left() + ChevronWidth * (rank < 0 ? 2 : 1));
        if (candidate.tied)
            rect.setRight(
                rect.right() - 4 -
                drawElided(painter, rect, tr("tied"), resized(font(), -2, true), theme.accent, Qt::AlignRight));
        const bool strong = rank >= 0 && candidate.isAllowed();
        // A long name leaves some room for its test.
        const int whole = fontMetrics().horizontalAdvance(testOf(row)) + 6;
        const int spared = whole <= rect.width() * 2 / 5 ? whole : rect.width() / 3;
        rect.setLeft(rect.left() + 4 +
                     drawElided(painter, rect.adjusted(0, 0, -spared, 0), nameOf(row), resized(font(), 0, strong),
                                candidate.isAllowed() ? theme.text : theme.mutedText));
        drawElided(painter, rect, testOf(row), font(),
                   candidate.obstacle == Obstacle::Forbidden ? theme.warning : theme.mutedText);
    };
    const auto paintScore = [=, this](QPainter& painter, const QRect& rect, int row) {
        const Theme& theme = Theme::current();
        const Candidate& candidate = rows_[row].candidate;
        drawElided(painter, rect, scoreOf(row), font(),
                   candidate.obstacle == Obstacle::None ? theme.text : theme.mutedText);
        const double room = rect.width() - list_->scaled(54);
        if (!candidate.test || bestMerit_ <= 0 || candidate.merit <= 0 || room < 20)
            return;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(candidate.obstacle == Obstacle::None ? 0.75 : 0.3);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.accent);
        const double length = std::clamp(room * candidate.merit / bestMerit_, 2.0, room);
        painter.drawRoundedRect(QRectF(rect.right() - room, rect.center().y() - 2, length, 6), 2, 2);
    };
    const auto obstacleOf = [this](int row) {
        return rows_[row].candidate.isAllowed() ? obstacleText(rows_[row].candidate.obstacle) : QString();
    };
    const auto paintBranches = [=, this](QPainter& painter, const QRect& rect, int row) {
        dim(painter, row);
        if (obstacleOf(row).isEmpty())
            return drawBranches(painter, rect, rows_[row].candidate, shown_->node->stats);
        painter.setFont(resized(font(), -3));
        painter.setPen(Theme::current().mutedText);
        painter.drawText(rect.adjusted(0, 0, 10, 0), Qt::AlignVCenter | Qt::TextWordWrap, obstacleOf(row));
    };

    std::vector<RowList::Column> middle;
    const auto add = [&](const QString& title, std::function<QString(const Candidate&)> text) {
        const int width = std::max(62, QFontMetrics(appFont(12)).horizontalAdvance(title) + 16);
        middle.push_back({title, width, [this, text = std::move(text)](int row) { return text(rows_[row].candidate); },
                          Qt::AlignLeft, true});
    };
    for (const auto& [figure, decides] : figuresBeside(shown_->ranking, *shown_->schema)) {
        const auto wanted = wanted_.find(figureKey(figure));
        if (wanted == wanted_.end() ? decides : wanted->second)
            add(figureName(figure), [this, figure = figure](const Candidate& candidate) {
                const auto value = figureOf(candidate, figure, *shown_->schema);
                return value ? scoreText(*value) : QString();
            });
    }
    for (const Column& extra : extras_)
        if (isColumnShown(extra.name))
            add(extra.title, [this, text = extra.text](const Candidate& candidate) {
                return shown_ == document_.inspection() ? text(candidate) : QString();
            });

    // Further columns take their room from the bars, not from the test.
    const int scoreWidth = QFontMetrics(appFont(12)).horizontalAdvance(shown_->ranking.scoreName) + 18;
    std::vector<RowList::Column> columns{
        {tr("Test"), 0, [=](int row) { return nameOf(row) + ' ' + testOf(row); }, Qt::AlignLeft, false, paintTest},
        {shown_->ranking.scoreName, std::max(scoreWidth, middle.empty() ? 98 : 62), scoreOf, Qt::AlignLeft, false,
         paintScore}};
    columns.insert(columns.end(), middle.begin(), middle.end());
    int wanted = LeastTestWidth + BranchesWidth;
    for (const RowList::Column& column : columns)
        wanted += column.width;
    widthForBranches_ = list_->scaled(wanted);
    if (middle.empty() || width() >= widthForBranches_)
        columns.push_back({tr("Branches"), BranchesWidth, obstacleOf, Qt::AlignLeft, false, paintBranches});
    list_->setColumns(std::move(columns));
}

void CandidatePanel::fillColumnsMenu() {
    columnsMenu_->clear();
    const auto offer = [this](const QString& name, const QString& title, bool shown) {
        QAction* action =
            columnsMenu_->addAction(menuText(title), this, [this, name](bool on) { showColumn(name, on); });
        action->setCheckable(true);
        action->setChecked(wanted_.contains(name) ? wanted_[name] : shown);
    };
    if (shown_)
        for (const auto& [figure, decides] : figuresBeside(shown_->ranking, *shown_->schema))
            offer(figureKey(figure), figureName(figure), decides);
    columnsMenu_->addSeparator();
    for (const Column& extra : extras_)
        offer(extra.name, extra.title, false);
}

void CandidatePanel::addColumn(Column column) {
    extras_.push_back(std::move(column));
}

void CandidatePanel::showColumn(const QString& name, bool shown) {
    if (wanted_.contains(name) && wanted_[name] == shown)
        return;
    wanted_[name] = shown;
    if (const auto extra = std::ranges::find(extras_, name, &Column::name); extra != extras_.end() && extra->toggled)
        extra->toggled(shown);
    setColumns();
    markChoice();
}

bool CandidatePanel::isColumnShown(const QString& name) const {
    return wanted_.contains(name) && wanted_.at(name);
}

void CandidatePanel::cellsChanged() {
    list_->viewport()->update();
}

} // namespace espalier
