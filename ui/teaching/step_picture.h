#pragma once

#include "ui/pictures/picture.h"

namespace espalier {

// How growing trees are set in a room.
struct StepFormat {
    QSizeF room;
    Look look;
    Direction direction = Direction::Down;
    double scale = 0;

    // The one that suits all these scenes, so that they can be compared. It keeps to the options' look, and to their
    // style and direction if they are set.
    static StepFormat of(const std::vector<Scene>& scenes, QSizeF room, const PictureOptions& options = {});
};

// A tree laid out once and drawn as it stood after any number of splits, so that its nodes keep their places.
// Each split carries its number.
class StepPicture {
public:
    // The tree's steps must be in turn. At a scale too large for the room, it shows the part around the last split.
    StepPicture(const Scene& scene, const StepFormat& format);

    void paint(QPainter& painter, QPointF corner, const Theme& theme, int splits) const;

private:
    QPointF numberPlace(const QRectF& card, double halfWidth) const;

    StepFormat format_;
    TreeLayout layout_;
};

} // namespace espalier
