#include "ui/panels/level_board.h"

#include "core/base/numbers.h"
#include "ui/plots/count_bars.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollArea>
#include <QToolTip>

namespace espalier {
namespace {

constexpr int Gap = 5;
constexpr int SideMargin = 12;
constexpr int WidestChip = 130;
constexpr int MostLanesOffered = 20;

} // namespace

LevelBoard::LevelBoard() {
    setNames(this, "levelBoard", tr("Categories by branch"));
    setAccessibleDescription(tr("Left and Right choose a category; Up and Down move it to another branch."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void LevelBoard::setData(const Profile& profile, const Field& field, const Stats& node) {
    profile_ = profile;
    levels_ = field.levels;
    node_ = node;
    present_.assign(profile.values.begin(), profile.values.end());
    current_ = current_ < int(present_.size()) ? current_ : 0;
    grip_.reset();
    test_ = Test::isMissing(0, field);
    arrange();
}

void LevelBoard::setTest(const Test& test) {
    test_ = test;
    arrange();
}

// A level that the test has not seen waits in the last lane.
int LevelBoard::laneOf(int chip) const {
    const int branch = test_.branchOf[present_[chip]];
    return branch == NoBranch ? test_.branchCount : branch;
}

void LevelBoard::arrange() {
    const int line = fontMetrics().height();
    const int left = SideMargin + 5 * line;
    const int right = width() - SideMargin - Gap;
    std::vector<std::vector<int>> members(test_.branchCount + 1);
    for (int chip = 0; chip < int(present_.size()); ++chip)
        members[laneOf(chip)].push_back(chip);
    chips_.resize(present_.size());
    lanes_.clear();
    int top = 8;
    for (const std::vector<int>& lane : members) {
        QRect place(left, top + Gap, 0, lane.empty() ? line : line + 14);
        for (const int chip : lane) {
            place.setWidth(std::clamp(fontMetrics().horizontalAdvance(levels_[present_[chip]]) + 16, 44, WidestChip));
            if (place.right() > right && place.left() > left)
                place.moveTo(left, place.bottom() + Gap);
            chips_[chip] = place;
            place.moveLeft(place.right() + Gap);
        }
        lanes_.emplace_back(QPoint(SideMargin, top), QPoint(width() - SideMargin, place.bottom() + Gap));
        top = lanes_.back().bottom() + Gap + 1;
    }
    setMinimumHeight(top);
    update();
}

QRect LevelBoard::chipRect(int level) const {
    return chips_.at(std::ranges::find(present_, level) - present_.begin());
}

int LevelBoard::chipAt(const QPoint& position) const {
    const auto found = std::ranges::find_if(chips_, [&](const QRect& rect) { return rect.contains(position); });
    return found == chips_.end() ? -1 : int(found - chips_.begin());
}

int LevelBoard::laneAt(const QPoint& position) const {
    const auto found =
        std::ranges::find_if(lanes_, [&](const QRect& rect) { return position.y() <= rect.bottom() + Gap / 2; });
    return std::min(int(found - lanes_.begin()), int(lanes_.size()) - 1);
}

bool LevelBoard::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        arrange();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int chip = chipAt(help->pos());
    QToolTip::showText(
        help->globalPos(),
        chip < 0 ? QString() : plainTip(levels_[present_[chip]] + '\n' + rowsText(profile_.counts.weight(chip))), this);
    return true;
}

void LevelBoard::paintChip(QPainter& painter, int chip, const QRect& rect) const {
    const Theme& theme = Theme::current();
    const bool marked = chip == current_ && hasFocus();
    painter.setPen(QPen(marked ? theme.accent : theme.outline, marked ? 1.5 : 1));
    painter.setBrush(theme.panel);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    drawElided(painter, rect.adjusted(7, 2, -7, -10), levels_[present_[chip]], font(), theme.text);
    drawCounts(painter, QRectF(rect.left() + 7, rect.bottom() - 9, rect.width() - 14, 5), profile_.counts[chip],
               profile_.centre, node_);
}

void LevelBoard::paintEvent(QPaintEvent* event) {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    std::vector<double> weights(lanes_.size());
    for (int chip = 0; chip < int(chips_.size()); ++chip)
        weights[laneOf(chip)] += profile_.counts.weight(chip);
    const int line = fontMetrics().height();
    for (int lane = 0; lane < int(lanes_.size()); ++lane) {
        const QRect& rect = lanes_[lane];
        if (!rect.intersects(event->rect()))
            continue;
        const bool isNew = lane + 1 == int(lanes_.size());
        const bool aimedAt = grip_ && laneAt(pointer_) == lane;
        painter.setPen(isNew ? QPen(theme.outline, 1, Qt::DashLine) : QPen(Qt::NoPen));
        painter.setBrush(aimedAt ? theme.accentTint : isNew ? theme.panel : theme.canvas);
        painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        const QRect caption(rect.left() + 8, rect.top() + Gap, 5 * line - 12, line);
        if (isNew && weights[lane] == 0) {
            drawElided(painter, rect, tr("Drag a category here for a new branch"), resized(font(), -1), theme.mutedText,
                       Qt::AlignHCenter);
            continue;
        }
        drawElided(painter, caption, isNew ? tr("Unplaced") : tr("Branch %1").arg(lane + 1), resized(font(), -2, true),
                   theme.text);
        drawElided(painter, caption.translated(0, line - 2), rowsText(weights[lane]), resized(font(), -3),
                   theme.mutedText);
    }
    for (int chip = 0; chip < int(chips_.size()); ++chip) {
        painter.setOpacity(grip_ && chip == current_ ? 0.3 : 1);
        if (chips_[chip].intersects(event->rect()))
            paintChip(painter, chip, chips_[chip]);
    }
    painter.setOpacity(1);
    if (grip_)
        paintChip(painter, current_, {pointer_ - *grip_, chips_[current_].size()});
}

void LevelBoard::mousePressEvent(QMouseEvent* event) {
    const int chip = chipAt(pointer_ = event->pos());
    if (chip < 0 || event->button() != Qt::LeftButton)
        return;
    current_ = chip;
    grip_ = pointer_ - chips_[chip].topLeft();
    update();
}

void LevelBoard::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->pos();
    setCursor(grip_ ? Qt::ClosedHandCursor : chipAt(pointer_) >= 0 ? Qt::OpenHandCursor : Qt::ArrowCursor);
    if (!grip_)
        return;
    if (auto* scroll = qobject_cast<QScrollArea*>(parentWidget()->parentWidget()))
        scroll->ensureVisible(pointer_.x(), pointer_.y(), 0, 12);
    update();
}

void LevelBoard::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(grip_, std::nullopt))
        send(current_, laneAt(event->pos()));
    update();
}

// Among many categories, the other branches are too far away to drag to.
void LevelBoard::contextMenuEvent(QContextMenuEvent* event) {
    const int chip = event->reason() == QContextMenuEvent::Mouse ? chipAt(event->pos()) : current_;
    if (chip < 0 || chip >= int(chips_.size()))
        return;
    current_ = chip;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [&](const QString& text, int lane) {
        const auto move = [this, chip, lane, shown = test_] {
            if (test_ == shown)
                send(chip, lane);
        };
        menu->addAction(text, this, move)->setEnabled(lane != laneOf(chip));
    };
    for (int lane = 0; lane < std::min(test_.branchCount, MostLanesOffered); ++lane)
        offer(tr("Move to branch %1").arg(lane + 1), lane);
    offer(tr("Move to a new branch"), test_.branchCount);
    menu->popup(mapToGlobal(chips_[chip].bottomLeft()));
}

void LevelBoard::send(int chip, int lane) {
    if (lane >= 0 && lane <= test_.branchCount && lane != laneOf(chip))
        moved(present_[chip], lane);
}

void LevelBoard::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int count = int(chips_.size());
    if (count > 0 && (key == Qt::Key_Left || key == Qt::Key_Right))
        current_ = (current_ + (key == Qt::Key_Left ? count - 1 : 1)) % count;
    else if (count > 0 && (key == Qt::Key_Up || key == Qt::Key_Down))
        send(current_, laneOf(current_) + (key == Qt::Key_Up ? -1 : 1));
    else
        return event->ignore();
    if (auto* scroll = qobject_cast<QScrollArea*>(parentWidget()->parentWidget()))
        scroll->ensureVisible(0, chips_[current_].center().y(), 0, 24);
    update();
}

} // namespace espalier
