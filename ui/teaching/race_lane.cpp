#include "ui/teaching/race_lane.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/explain/formula.h"
#include "ui/theme/widgets.h"

#include <QPainter>

namespace espalier {
namespace {

QString impurityText(double value) {
    return value < 100 ? workedNumber(value) : compactText(value);
}

} // namespace

RaceLaneView::RaceLaneView() {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void RaceLaneView::setLane(const std::shared_ptr<ShownRace>& race, int lane) {
    race_ = race;
    lane_ = lane;
    picture_.reset();
    setSplits(splits_);
}

void RaceLaneView::setSplits(int splits) {
    splits_ = splits;
    setAccessibleDescription(race_ ? summary() : QString());
    update();
}

QString RaceLaneView::summary() const {
    const int made = splitsMade();
    return (made == 0 ? tr("%1 at the root: %2") : tr("%1 left: %2"))
               .arg(race_->impurityName, impurityText(lane().impurity[made])) +
           (made < splits_ ? tr(" · it has stopped") : QString());
}

void RaceLaneView::resizeEvent(QResizeEvent*) {
    picture_.reset();
}

void RaceLaneView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect stage = rect().adjusted(0, 0, 0, -chartHeight());
    painter.fillRect(stage, Theme::current().canvas);
    if (!race_ || stage.isEmpty())
        return;
    if (!picture_) {
        std::vector<Scene> scenes;
        for (const RaceLane& each : race_->lanes)
            scenes.push_back({race_->schema, each.tree});
        // The lanes' widths may differ by a pixel.
        std::optional<StepFormat>& format = race_->format;
        if (!format || std::abs(format->room.width() - stage.width()) > 1 || format->room.height() != stage.height())
            format = StepFormat::of(scenes, stage.size());
        picture_.emplace(scenes[lane_], *format);
    }
    picture_->paint(painter, {}, Theme::current(), splitsMade());
    paintChart(painter, QRect(0, stage.bottom(), width(), chartHeight()).adjusted(14, 6, -14, -4));
}

void RaceLaneView::paintChart(QPainter& painter, QRect rect) const {
    const Theme& theme = Theme::current();
    const QFont small = resized(font(), -2);
    const int line = fontMetrics().height();
    drawElided(painter, {rect.topLeft(), QSize(rect.width(), line + 2)}, summary(), resized(font(), 0, true),
               theme.text);
    rect.adjust(0, 2 * line + 2, 0, -line);
    const double slot = std::min(rect.width() / (race_->mostSplits() + 1.0), 5.0 * line);
    const bool labelsAll = slot >= QFontMetrics(small).horizontalAdvance("0.0000");
    painter.setRenderHint(QPainter::Antialiasing);
    for (int split = 0; split <= race_->mostSplits(); ++split) {
        const QRectF column(rect.left() + split * slot, rect.top(), slot, rect.height());
        const auto write = [&](double top, const QString& text, const QColor& color) {
            drawElided(painter, QRectF(column.center().x() - 2 * line, top, 4 * line, line).toRect(), text, small,
                       color, Qt::AlignHCenter);
        };
        if (labelsAll || split == splitsMade())
            write(column.bottom() + 1, split == 0 ? tr("root") : QString::number(split), theme.mutedText);
        painter.fillRect(QRectF(column.left(), column.bottom(), slot, 1), theme.line);
        if (split > splitsMade() || lane().impurity.front() <= 0)
            continue;
        const double height = column.height() * lane().impurity[split] / lane().impurity.front();
        painter.fillRect(QRectF(column.left() + slot * 0.2, column.bottom() - height, slot * 0.6, height),
                         split == splitsMade() ? theme.accent : mixed(theme.panel, theme.accent, 0.35));
        if (labelsAll)
            write(column.bottom() - height - line, impurityText(lane().impurity[split]), theme.text);
    }
}

} // namespace espalier
