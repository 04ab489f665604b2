#include "ui/diagram/tree_painter.h"

#include "ui/diagram/card_painter.h"
#include "ui/diagram/signposts.h"

#include <algorithm>
#include <cmath>

namespace espalier {
namespace {

// On a level with more edges in view than this, those that are thin are drawn as plain lines, and thinned out.
constexpr size_t CrowdedEdges = 48;
// With more than this, most are not even looked at.
constexpr size_t SwarmingEdges = 3000;
// Under this zoom ribbons shrink no further, so that the main flows of a large tree can still be seen.
constexpr double RibbonZoom = 0.2;

// The course of one edge: straight out of its parent, across, and straight into its node.
struct Course {
    double fromAcross;
    double toAcross;
    double leave;
    double bendStart;
    double bendEnd;
    double arrive;
};

class TreePainter {
public:
    TreePainter(Canvas& canvas, const TreeLayout& layout, const Ink& ink, const Marks& marks, const TreeFrame& frame)
        : canvas_(canvas), layout_(layout), ink_(ink), marks_(marks), frame_(frame),
          detail_(frame.zoom < NearZoom ? frame.zoom / frame.enlargement : frame.zoom),
          cards_(canvas, layout, marks, detail_), pixel_(layout.look().picture ? 0.5 : 1 / frame.zoom),
          swell_(frame.visible.isNull() ? 1 : std::max(RibbonZoom / frame.zoom, 1.0)),
          selected_(marks.selected ? layout.nearest(*marks.selected) : -1) {
        if (selected_ >= 0 && layout[selected_].ghost)
            selected_ = layout[selected_].parent;
        if (marks.doomed.isEmpty() && marks.steps == INT32_MAX)
            return;
        fates_.resize(layout.size());
        for (int index = 0; index < layout.size(); ++index) {
            const TreeLayout::Item& item = layout[index];
            if (item.end == index + 1 || fates_[index] == Fate::Unborn)
                continue;
            const bool unsplit = marks.steps < INT32_MAX && item.node->step >= marks.steps;
            if (unsplit || (fates_[index] == Fate::Shown && marks.doomed.contains(item.id)))
                std::fill(&fates_[index + 1], fates_.data() + item.end, unsplit ? Fate::Unborn : Fate::Doomed);
        }
    }

    void paint() {
        const auto& levels = layout_.levels();
        // Gliding nodes are not where the index says; only small trees glide.
        const bool culls = !frame_.visible.isNull() && frame_.shifts.empty() && !isIndented();
        const QRectF view = frame_.visible.adjusted(-40, -40, 40, 40);
        size_t first = 0;
        size_t end = levels.size();
        if (culls) {
            first =
                std::ranges::partition_point(
                    levels, [&](const TreeLayout::Level& level) { return level.end < layout_.along(view.topLeft()); }) -
                levels.begin();
            end = std::ranges::partition_point(levels,
                                               [&](const TreeLayout::Level& level) {
                                                   return level.cards <= layout_.along(view.bottomRight());
                                               }) -
                  levels.begin();
            end = std::min(end + 1, levels.size());
        }
        for (const bool edges : {true, false}) {
            double drawnTo = -1e300;
            for (size_t depth = first; depth < end; ++depth) {
                const TreeLayout::Level& level = levels[depth];
                if (level.cards < drawnTo + pixel_)
                    continue;
                drawnTo = level.cards;
                const std::span<const int> items = culls ? layout_.between(level, layout_.across(view.topLeft()),
                                                                           layout_.across(view.bottomRight()), edges)
                                                         : std::span<const int>(level.items);
                if (!edges)
                    paintNodes(items);
                else if (depth > 0)
                    paintEdges(items);
            }
        }
        if (selected_ >= 0 && detail_ < ChipZoom) {
            const QRectF rect = speck(selected_).adjusted(-3 * pixel_, -3 * pixel_, 3 * pixel_, 3 * pixel_);
            canvas_.box(rect, 3 * pixel_, {}, {ink_.theme().accent, 2 * pixel_});
        }
        if (culls && detail_ < NameZoom)
            paintSignposts(canvas_, layout_, ink_, frame_.visible, 1 / detail_, selected_);
    }

private:
    enum class Fate : char { Shown, Doomed, Unborn };

    bool isIndented() const { return layout_.look().style == Style::Indented; }
    Fate fate(int index) const { return fates_.empty() ? Fate::Shown : fates_[index]; }
    QPointF shift(int index) const { return frame_.shifts.empty() ? QPointF() : frame_.shifts[index]; }
    QRectF cardRect(int index) const { return layout_[index].card.translated(shift(index)); }
    double fade(int index) const { return frame_.fades.empty() ? 0 : frame_.fades[index]; }
    bool isGhost(int index) const { return layout_[index].ghost || fate(index) == Fate::Doomed; }
    bool isInView(const QRectF& rect) const {
        return frame_.shifts.empty() || frame_.visible.isNull() ||
               frame_.visible.intersects(rect.adjusted(-160, -80, 80, 40));
    }

    QRectF speck(int index) const {
        const QRectF rect = cardRect(index);
        const QSizeF size = rect.size().expandedTo({2 * pixel_, 2 * pixel_});
        return {rect.center() - QPointF(size.width(), size.height()) / 2, size};
    }

    // The last of the items from `at` on that lies less than `distance` across from that one.
    size_t lastWithin(std::span<const int> items, size_t at, double distance) const {
        const auto place = [&](int index) { return layout_.across(layout_[index].card.center()); };
        return std::ranges::lower_bound(items.subspan(at + 1), place(items[at]) + distance, {}, place) - items.begin() -
               1;
    }

    void paintNodes(std::span<const int> items) {
        for (size_t at = 0; at < items.size(); ++at) {
            const int index = items[at];
            if (fate(index) == Fate::Unborn)
                continue;
            if (detail_ < ChipZoom) {
                paintSpeck(index);
                at = lastWithin(items, at, 2 * pixel_);
            } else if (isInView(cardRect(index))) {
                const TreeLayout::Item& item = layout_[index];
                const CardPainter::State state{shift(index), fate(index) == Fate::Doomed,
                                               !item.node->isLeaf() && item.node->step >= marks_.steps,
                                               index == selected_, frame_.feet.value(item.id)};
                const Ink ink = ink_.faded(fade(index));
                cards_.paint(index, state, ink);
                cards_.paintLabel(index, state, ink);
            }
        }
    }

    void paintSpeck(int index) {
        const Node& node = *layout_[index].node;
        const QRectF rect = speck(index);
        if (isGhost(index))
            canvas_.fill(rect, mixed(ink_.ofNode(node), ink_.theme().canvas, 0.75));
        else if (marks_.lit.contains(layout_[index].id))
            canvas_.fill(rect, ink_.theme().accent);
        else if (rect.width() > 6 * pixel_ && !ink_.schema().isRegression())
            ink_.bar(canvas_, rect, node.stats, frame_.zoom / 2);
        else
            canvas_.fill(rect, ink_.ofNode(node));
    }

    Course course(int index) const {
        const TreeLayout::Item& item = layout_[index];
        const TreeLayout::Level& level = layout_.levels()[item.level];
        const QRectF parent = cardRect(item.parent);
        const QRectF own = cardRect(index);
        const double arrive = layout_.along(own.topLeft());
        const double bendStart = layout_.levels()[item.level - 1].end + layout_.along(shift(item.parent));
        const double labelsStart = arrive - (level.cards - level.start);
        // A ribbon passes under a label that has a frame, and stops short of a bare one.
        const bool bare = layout_.look().style != Style::Cards && layout_.scene().direction == Direction::Down;
        return {layout_.across(parent.center()) + item.ribbonStart * swell_,
                layout_.across(own.center()),
                layout_.along(parent.bottomRight()),
                bendStart,
                std::max(bendStart, bare ? labelsStart : std::min(labelsStart + 14, arrive)),
                bare ? arrive - card::LabelLift - item.face->labelSize.height() : arrive};
    }

    // Adds one side of a stripe. The outside of a bend turns later, which keeps a slanting ribbon from thinning.
    void addSide(QPainterPath& path, const Course& course, double offset, double width, bool backwards) const {
        const double depth = course.bendEnd - course.bendStart;
        const double slant = std::clamp((course.toAcross - course.fromAcross) / (2 * depth + 1), -1.0, 1.0);
        const double turn = course.bendStart + depth / 2 - slant * offset * std::min(1.0, 0.55 * depth / (width + 1));
        const double from = course.fromAcross + offset;
        const double to = course.toAcross + offset;
        std::array points{layout_.point(from, course.leave), layout_.point(from, course.bendStart),
                          layout_.point(from, turn),         layout_.point(to, turn),
                          layout_.point(to, course.bendEnd), layout_.point(to, course.arrive)};
        if (backwards) {
            std::ranges::reverse(points);
            path.lineTo(points[0]);
        } else {
            path.moveTo(points[0]);
        }
        path.lineTo(points[1]);
        path.cubicTo(points[2], points[3], points[4]);
        path.lineTo(points[5]);
    }

    void paintEdges(std::span<const int> items) {
        const bool crowded = items.size() > CrowdedEdges && !layout_.look().picture;
        const size_t stride = items.size() / CrowdedEdges + 1;
        double drawnTo = -1e300;
        for (size_t at = 0; at < items.size(); ++at) {
            const int index = items[at];
            if (fate(index) == Fate::Unborn)
                continue;
            const bool lit = !marks_.lit.isEmpty() && !layout_[index].ghost && marks_.lit.contains(layout_[index].id);
            if (isIndented()) {
                paintElbow(index);
                continue;
            }
            if (lit || (!crowded && frame_.zoom >= ChipZoom / 4) ||
                layout_[index].ribbonWidth * swell_ > 1.5 * pixel_) {
                paintRibbon(index, lit);
                continue;
            }
            const QPointF end = layout_[index].card.center();
            const bool endsInView =
                frame_.visible.isNull() || (layout_.across(end) >= layout_.across(frame_.visible.topLeft()) &&
                                            layout_.across(end) <= layout_.across(frame_.visible.bottomRight()));
            if (endsInView ? layout_.across(end) < drawnTo + 4 * pixel_ : at % stride != 0)
                continue;
            drawnTo = layout_.across(end);
            if (endsInView && items.size() > SwarmingEdges && marks_.lit.isEmpty())
                at = lastWithin(items, at, 4 * pixel_);
            if (endsInView && frame_.zoom >= NameZoom) {
                paintRibbon(index, false);
                continue;
            }
            const Course edge = course(index);
            canvas_.line(
                layout_.point(edge.fromAcross, edge.leave), layout_.point(edge.toAcross, edge.arrive),
                {mixed(ink_.theme().outline, ink_.theme().canvas, isGhost(index) ? 0.7 : 0.25), 0.99 * pixel_});
        }
    }

    // Down from the parent and into the side of the card. The first branch is the rightmost strand, so none cross.
    void paintElbow(int index) {
        constexpr double Radius = 7;
        const TreeLayout::Item& item = layout_[index];
        const QRectF& parent = layout_[item.parent].card;
        const QPointF corner((parent.left() + item.card.left()) / 2 - 1 - item.ribbonStart, item.card.center().y());
        QPainterPath path({corner.x(), parent.bottom()});
        path.lineTo(corner - QPointF(0, Radius));
        path.cubicTo(corner - QPointF(0, Radius / 2), corner + QPointF(Radius / 2, 0), corner + QPointF(Radius, 0));
        path.lineTo(item.card.left(), corner.y());
        const QColor color = item.node->isEmpty() ? ink_.theme().outline : ink_.ofRibbon(*item.node, item.node->label);
        canvas_.shape(path, {}, {color, std::max(item.ribbonWidth, 1.2), item.node->isEmpty()});
    }

    void paintRibbon(int index, bool lit) {
        const TreeLayout::Item& item = layout_[index];
        const Node& node = *item.node;
        const Course edge = course(index);
        if (!isInView(cardRect(index) | cardRect(item.parent)))
            return;
        const Theme& theme = ink_.theme();
        const double paleness = 1 - (1 - fade(index)) * (isGhost(index) ? 0.5 : 1);
        const auto tone = [&](const QColor& color, double strength) {
            return mixed(theme.canvas, color, strength * (1 - paleness));
        };
        const auto stroke = [&](const Stroke& pen) {
            QPainterPath path;
            addSide(path, edge, 0, 0, false);
            canvas_.shape(path, {}, pen);
        };
        const double width = item.ribbonWidth * swell_;
        const double hair = layout_.look().picture ? 1.2 : 0.99 * pixel_;
        if (node.isEmpty()) {
            stroke({tone(theme.outline, 1), hair,
                    frame_.zoom >= NameZoom && std::abs(edge.toAcross - edge.fromAcross) < 4000});
        } else if (width < 1.5 * hair) {
            stroke({tone(mixed(ink_.ofNode(node), theme.outline, 0.25), 0.8), hair});
        } else {
            double low = -width / 2;
            for (const auto [label, share] : ink_.ribbonStripes(node.stats, 0.5 * pixel_ / width)) {
                // Each reaches a little under the next, or a seam would show.
                const double high = std::min(low + share * width + pixel_, width / 2);
                QPainterPath path;
                addSide(path, edge, low, width, false);
                addSide(path, edge, high, width, true);
                path.closeSubpath();
                canvas_.shape(path, tone(ink_.ofRibbon(node, label), 1), {});
                low += share * width;
            }
        }
        if (lit)
            stroke({theme.accent, (1.5 + 2.5 * marks_.lit.value(item.id)) * std::max(1.0, pixel_)});
    }

    Canvas& canvas_;
    const TreeLayout& layout_;
    const Ink& ink_;
    const Marks& marks_;
    const TreeFrame& frame_;
    double detail_; // the zoom by which the level of detail goes
    CardPainter cards_;
    double pixel_; // the size of one on the device
    double swell_; // of the ribbons
    int selected_;
    std::vector<Fate> fates_;
};

} // namespace

void paintTree(Canvas& canvas, const TreeLayout& layout, const Ink& ink, const Marks& marks, const TreeFrame& frame) {
    TreePainter(canvas, layout, ink, marks, frame).paint();
}

} // namespace espalier
