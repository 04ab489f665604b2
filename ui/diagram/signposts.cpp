#include "ui/diagram/signposts.h"

#include "ui/diagram/far_text.h"

#include <algorithm>

namespace espalier {
namespace {

// In pixels on the screen.
constexpr QSizeF LeastPost(44, 22);
constexpr double PostLead = 5; // before its node, to cover the ring of a selected one
constexpr double WidestPost = 170;
constexpr double PostLabelHeight = 14;

class SignpostPainter {
public:
    SignpostPainter(Canvas& canvas, const TreeLayout& layout, const Ink& ink, double pixel, int selected)
        : canvas_(canvas), layout_(layout), ink_(ink), theme_(ink.theme()), pixel_(pixel), selected_(selected) {}

    void paintLevel(size_t depth, const QRectF& visible) {
        const auto& levels = layout_.levels();
        const TreeLayout::Level& level = levels[depth];
        const QPointF least = QPointF(LeastPost.width(), LeastPost.height()) * pixel_;
        const double ahead = levels[depth + 1].cards - level.cards;
        if (ahead < layout_.along(least) || level.cards > layout_.along(visible.bottomRight()) ||
            levels[depth + 1].cards < layout_.along(visible.topLeft()))
            return;
        const double behind = depth > 0 ? level.cards - levels[depth - 1].cards : 0;
        const double reach = WidestPost * pixel_;
        const std::span<const int> items = layout_.between(level, layout_.across(visible.topLeft()) - 2 * reach,
                                                           layout_.across(visible.bottomRight()) + 2 * reach, false);
        const auto place = [&](size_t at) { return layout_.across(layout_[items[at]].card.center()); };
        for (size_t at = 0; at < items.size(); ++at) {
            const double beside = std::min(at > 0 ? place(at) - place(at - 1) : reach,
                                           at + 1 < items.size() ? place(at + 1) - place(at) : reach);
            if (beside >= layout_.across(least) && !layout_[items[at]].node->isLeaf())
                paintPost(items[at], layout_.point(beside, ahead), behind);
        }
    }

private:
    void paintPost(int index, QPointF room, double behind) {
        const TreeLayout::Item& item = layout_[index];
        const bool down = layout_.scene().direction == Direction::Down;
        const double width = std::min(room.x(), WidestPost * pixel_) - 12 * pixel_;
        const FarText name = farName(item.face->own.name, {10.5 * pixel_, true}, {width, 0});
        const bool selected = index == selected_;
        const QSizeF covered = item.card.size() + QSizeF(PostLead, PostLead) * pixel_ * (selected ? 2 : 1);
        QRectF rect({}, QSizeF(name.size().width() + 8 * pixel_, 19 * pixel_).expandedTo(covered));
        rect.moveCenter(item.card.center());
        if (down)
            rect.moveTop(item.card.top() - PostLead * pixel_);
        else
            rect.moveLeft(item.card.left() - PostLead * pixel_);
        canvas_.box(rect, 3 * pixel_, theme_.panel,
                    {selected ? theme_.accent : theme_.outline, (selected ? 2 : 0.99) * pixel_});
        canvas_.lines({rect.center().x(), rect.center().y() - 8.5 * pixel_}, name.lines, name.letters, theme_.text,
                      true);
        const QRectF bar(rect.left() + 3 * pixel_, rect.bottom() - 4.5 * pixel_, rect.width() - 6 * pixel_,
                         2.5 * pixel_);
        if (ink_.schema().isRegression())
            canvas_.fill(bar, ink_.ofNode(*item.node));
        else
            ink_.bar(canvas_, bar, item.node->stats, std::min(1 / pixel_, 0.5));

        const double above = down ? behind - rect.height() : room.y() - rect.height();
        if (index == 0 || above < (PostLabelHeight + 2) * pixel_)
            return;
        const FarText label = farLabel(layout_, index, {9.5 * pixel_}, {width + 8 * pixel_, 0});
        QRectF tag({}, label.size());
        tag.moveBottomLeft({down ? rect.center().x() - tag.width() / 2 : rect.left(), rect.top() - 1.5 * pixel_});
        tag.translate(std::max(layout_.bounds().left() - tag.left(), 0.0) +
                          std::min(layout_.bounds().right() - tag.right(), 0.0),
                      0);
        canvas_.fill(tag, theme_.canvas);
        canvas_.lines(tag.topLeft(), label.lines, label.letters, theme_.text);
    }

    Canvas& canvas_;
    const TreeLayout& layout_;
    const Ink& ink_;
    const Theme& theme_;
    double pixel_;
    int selected_;
};

} // namespace

void paintSignposts(Canvas& canvas, const TreeLayout& layout, const Ink& ink, const QRectF& visible, double pixel,
                    int selected) {
    SignpostPainter painter(canvas, layout, ink, pixel, selected);
    for (size_t depth = 0; depth + 1 < layout.levels().size(); ++depth)
        painter.paintLevel(depth, visible);
}

} // namespace espalier
