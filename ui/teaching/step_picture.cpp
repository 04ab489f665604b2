#include "ui/teaching/step_picture.h"

#include "ui/diagram/tree_painter.h"

#include <QPainter>

namespace espalier {
namespace {

constexpr double NumberRadius = 9;
constexpr double StepMargin = 2 * NumberRadius;
constexpr double LargestStepScale = 1.4;
constexpr double ComfortableScale = 0.85;

Scene facing(Scene scene, Direction direction) {
    scene.direction = direction;
    return scene;
}

double fittingScale(const std::vector<Scene>& scenes, const StepFormat& format) {
    double scale = LargestStepScale;
    for (const Scene& scene : scenes) {
        const QRectF bounds = TreeLayout(facing(scene, format.direction), format.look).bounds();
        scale = std::min({scale, format.room.width() / (bounds.width() + 2 * StepMargin),
                          format.room.height() / (bounds.height() + 2 * StepMargin)});
    }
    return scale;
}

} // namespace

StepFormat StepFormat::of(const std::vector<Scene>& scenes, QSizeF room, const PictureOptions& options) {
    StepFormat best;
    StepFormat format{room, options.look};
    format.look.picture = format.look.roomForSteps = true;
    for (const Style style : options.style ? std::vector{*options.style} : std::vector{Style::Cards, Style::Compact}) {
        for (const Direction direction :
             options.direction ? std::vector{*options.direction} : std::vector{Direction::Down, Direction::Right}) {
            for (const bool tight : {false, true}) {
                format.look.style = style;
                format.look.tight = tight;
                format.direction = direction;
                format.scale = fittingScale(scenes, format);
                // Readers expect a tree to run down, so turning it has to gain more.
                if (format.scale > (direction == Direction::Right && !options.direction ? 1.3 : 1.1) * best.scale)
                    best = format;
                if (best.scale >= ComfortableScale)
                    return best;
            }
        }
    }
    return best;
}

StepPicture::StepPicture(const Scene& scene, const StepFormat& format)
    : format_(format), layout_(facing(scene, format.direction), format.look) {
    const QSizeF room = format.room / format.scale - 2 * QSizeF(StepMargin, StepMargin);
    layout_.spreadWithin(room.expandedTo(layout_.bounds().size()));
}

// Clear of the label, which stands above the card or before it.
QPointF StepPicture::numberPlace(const QRectF& card, double halfWidth) const {
    if (format_.look.style == Style::Indented)
        return {card.right() + halfWidth - 3, card.center().y()};
    if (layout_.scene().direction == Direction::Right)
        return card.bottomRight() + QPointF(1, 2);
    return format_.look.style == Style::Cards ? card.topLeft() - QPointF(2, 2)
                                              : QPointF(card.left() - halfWidth + 2, card.center().y());
}

void StepPicture::paint(QPainter& painter, QPointF corner, const Theme& theme, int splits) const {
    const TreeLayout& layout = layout_;
    Marks marks{.steps = splits};
    int last = 0;
    for (int index = 0; index < layout.size(); ++index) {
        if (splits > 0 && layout[index].node->step == splits - 1) {
            last = index;
            marks.selected = layout.path(index);
        }
    }
    const double scale = format_.scale;
    const QRectF all = layout.bounds().adjusted(-StepMargin, -StepMargin, StepMargin, StepMargin);
    QRectF view({}, format_.room / scale);
    const auto start = [](double low, double high, double length, double middle, double spareShare) {
        return high - low <= length ? low - (length - high + low) * spareShare
                                    : std::clamp(middle - length / 2, low, high - length);
    };
    view.moveTo(start(all.left(), all.right(), view.width(), layout[last].card.center().x(), 0.5),
                start(all.top(), all.bottom(), view.height(), layout[last].card.center().y(),
                      layout.scene().direction == Direction::Down ? 0 : 0.5));

    painter.save();
    painter.setClipRect(QRectF(corner, format_.room));
    painter.translate(corner);
    painter.scale(scale, scale);
    painter.translate(-view.topLeft());
    PainterCanvas canvas(painter);
    paintTree(canvas, layout, Ink(layout.scene(), layout.look(), theme), marks, {.visible = view});
    const Letters letters{11, true};
    for (int index = 0; index < layout.size(); ++index) {
        const int step = layout[index].node->step;
        if (step < 0 || step >= splits || !view.intersects(layout[index].card))
            continue;
        const QString number = QString::number(step + 1);
        const double half = std::max(NumberRadius, textWidth(number, letters) / 2 + 3);
        const QPointF middle = numberPlace(layout[index].card, half);
        canvas.box({middle - QPointF(half, NumberRadius), middle + QPointF(half, NumberRadius)}, NumberRadius,
                   layout.look().greyscale ? theme.text : theme.accent, {theme.panel, 1});
        canvas.centredText(middle + QPointF(0, letters.drop()), number, letters, theme.onAccent);
    }
    painter.restore();
}

} // namespace espalier
