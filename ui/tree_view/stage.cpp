#include "ui/tree_view/stage.h"

#include "ui/diagram/card_painter.h"
#include "ui/document/discard.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace espalier {
namespace {

constexpr int MostGliding = 600;
constexpr double MostZoom = 4;
constexpr double StageMargin = 12;

double shiftInto(double low, double high, double areaLow, double areaHigh) {
    return low < areaLow ? areaLow - low : (high > areaHigh ? std::max(areaHigh - high, areaLow - low) : 0);
}

} // namespace

Camera Camera::fitting(const QRectF& content, const QRectF& area, double mostZoom) {
    const double zoom = std::min(
        {mostZoom, std::max(area.width(), 1.0) / content.width(), std::max(area.height(), 1.0) / content.height()});
    return {zoom, area.center() - content.center() * zoom};
}

Camera TreeStage::fitted() const {
    const QRectF area = area_.adjusted(StageMargin, 6, -StageMargin, -StageMargin);
    const Camera camera = fittedTo(area);
    const double reach = covered_.height() / 2;
    const auto hidesNode = [&](double share) {
        const QPointF probe(std::lerp(covered_.left() + reach, covered_.right() - reach, share), covered_.center().y());
        return layout()->itemAt(camera.toLayout(probe), reach / camera.zoom) >= 0;
    };
    return std::ranges::any_of(std::array{0.0, 1 / 3.0, 2 / 3.0, 1.0}, hidesNode)
               ? fittedTo(area.adjusted(0, 0, 0, -covered_.height() - 4))
               : camera;
}

Camera TreeStage::fittedTo(const QRectF& area) const {
    const TreeLayout* plain = plainLayout();
    // With room for a preview, so that one moves nothing; but not at the price of the cards' text.
    QRectF content = staging_.withGhosts | layout()->bounds();
    if (Camera::fitting(content, area, naturalZoom_).zoom < CardZoom * naturalZoom_)
        content = plain->bounds() | layout()->bounds();
    Camera camera = Camera::fitting(content, area, naturalZoom_);
    // A small tree starts at the top or on the left, and has room to grow.
    const double spare = plain->along(camera.toScreen(content.topLeft()) - area.topLeft());
    camera.origin -= plain->point(0, camera.zoom < 0.5 ? spare / 3 : std::max(spare - 4, 0.0));
    camera.origin = QPointF(std::round(camera.origin.x()) + 0.5, std::round(camera.origin.y()) + 0.5);
    return camera;
}

bool TreeStage::overflows() const {
    return staging_.plain && !fitting_ && !showsAll(*staging_.plain);
}

bool TreeStage::showsAll(const TreeLayout& shown) const {
    return area_.adjusted(-2, -2, 2, 2).contains(camera_.toScreen(shown.bounds()));
}

void TreeStage::show(Staging next, const std::optional<Path>& anchor) {
    Staging before = std::exchange(staging_, std::move(next));
    if (!staging_.plain || !before.plain) {
        progress_ = 1;
        fit();
    } else if (fitting_) {
        if (staging_.plain != before.plain || !staging_.previewed || !showsAll(*staging_.previewed))
            camera_ = fitted();
    } else if (staging_.plain != before.plain) {
        const TreeLayout& was = *before.plain;
        const TreeLayout& now = *staging_.plain;
        const Path kept = was.path(was.nearest(now.path(now.nearest(anchor.value_or(Path())))));
        camera_.origin += (was[was.nearest(kept)].card.center() - now[now.nearest(kept)].card.center()) * camera_.zoom;
        keepInReach();
    }
    discard(std::move(before));
}

void TreeStage::setArea(const QRectF& area, const QRectF& covered, double naturalZoom) {
    covered_ = covered;
    naturalZoom_ = naturalZoom;
    camera_.origin += area.center() - area_.center();
    area_ = area;
    if (staging_.plain && fitting_)
        camera_ = fitted();
}

void TreeStage::fit() {
    fitting_ = true;
    if (staging_.plain)
        camera_ = fitted();
}

void TreeStage::zoomAbout(QPointF screenPoint, double factor) {
    if (!staging_.plain)
        return;
    const QPointF fixed = camera_.toLayout(screenPoint);
    camera_.zoom = std::clamp(camera_.zoom * factor, std::min(fitted().zoom * 0.8, 0.25), MostZoom);
    camera_.origin = screenPoint - fixed * camera_.zoom;
    fitting_ = false;
    keepInReach();
}

void TreeStage::pan(QPointF screenShift) {
    if (!staging_.plain)
        return;
    camera_.origin += screenShift;
    fitting_ = false;
    keepInReach();
}

void TreeStage::centreOn(QPointF layoutPoint) {
    pan(area_.center() - camera_.toScreen(layoutPoint));
}

// The tree cannot be lost off the edge.
void TreeStage::keepInReach() {
    const QRectF tree = camera_.toScreen(layout()->bounds());
    const QRectF inner = area_.adjusted(60, 40, -60, -40);
    camera_.origin += QPointF(std::max(inner.left() - tree.right(), 0.0) + std::min(inner.right() - tree.left(), 0.0),
                              std::max(inner.top() - tree.bottom(), 0.0) + std::min(inner.bottom() - tree.top(), 0.0));
}

QRectF TreeStage::screenRect(const Path& path) const {
    const int index = layout()->nearest(path);
    return camera_.toScreen((*layout())[index].card | layout()->labelRect(index));
}

bool TreeStage::needsToPanTo(const Path& path) const {
    return staging_.plain && !fitting_ && !area_.adjusted(4, 4, -4, -4).contains(screenRect(path));
}

void TreeStage::reveal(const Path& path) {
    if (!needsToPanTo(path))
        return;
    const QRectF rect = screenRect(path);
    const QRectF inner = area_.adjusted(32, 16, -32, -56);
    camera_.origin += QPointF(shiftInto(rect.left(), rect.right(), inner.left(), inner.right()),
                              shiftInto(rect.top(), rect.bottom(), inner.top(), inner.bottom()));
}

void TreeStage::beginGlide() {
    QHash<NodeId, QPointF> places;
    if (const TreeLayout* shown = layout(); shown != nullptr && shown->size() <= MostGliding) {
        const TreeFrame now = frame();
        for (int index = 0; index < shown->size(); ++index)
            places.insert((*shown)[index].id,
                          (*shown)[index].card.center() + (now.shifts.empty() ? QPointF() : now.shifts[index]));
    }
    cameraBefore_ = shownCamera();
    placesBefore_ = std::move(places);
    progress_ = 0;
}

Camera TreeStage::shownCamera() const {
    if (progress_ >= 1)
        return camera_;
    return {std::lerp(cameraBefore_.zoom, camera_.zoom, progress_),
            cameraBefore_.origin + (camera_.origin - cameraBefore_.origin) * progress_};
}

TreeFrame TreeStage::frame() const {
    const Camera camera = shownCamera();
    TreeFrame frame{camera.zoom, camera.toLayout(area_), naturalZoom_};
    const TreeLayout& shown = *layout();
    if (progress_ >= 1 || placesBefore_.isEmpty() || shown.size() > MostGliding)
        return frame;
    // A new node comes out of its parent.
    std::vector<QPointF> starts(shown.size());
    for (int index = 0; index < shown.size(); ++index) {
        const TreeLayout::Item& item = shown[index];
        const auto before = placesBefore_.find(item.id);
        const bool isNew = before == placesBefore_.end();
        const QPointF place = item.card.center();
        starts[index] = isNew ? (item.parent < 0 ? place : (starts[item.parent] + place) / 2) : *before;
        frame.shifts.push_back((starts[index] - place) * (1 - progress_));
        frame.fades.push_back(isNew ? 1 - progress_ : 0);
    }
    return frame;
}

} // namespace espalier
