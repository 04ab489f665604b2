#pragma once

#include "core/explain/race.h"
#include "ui/teaching/step_picture.h"

#include <QWidget>

namespace espalier {

// What the lanes of a race share.
struct ShownRace : Race {
    SchemaPtr schema;
    std::optional<StepFormat> format; // chosen by the first lane to be painted
};

// One tree of a race as it stands after some splits, above the impurity left after each.
class RaceLaneView : public QWidget {
public:
    RaceLaneView();

    void setLane(const std::shared_ptr<ShownRace>& race, int lane);
    void setSplits(int splits);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    const RaceLane& lane() const { return race_->lanes[lane_]; }
    int splitsMade() const { return std::min(splits_, int(lane().impurity.size()) - 1); }
    QString summary() const;
    int chartHeight() const { return font().pixelSize() * 9; }
    void paintChart(QPainter& painter, QRect rect) const;

    std::shared_ptr<ShownRace> race_;
    int lane_ = 0;
    int splits_ = 0;
    std::optional<StepPicture> picture_;
};

} // namespace espalier
