#pragma once

#include "ui/diagram/tree_painter.h"
#include "ui/tree_view/staging.h"

#include <QTransform>

namespace espalier {

// Where the layout's origin is on the screen, and how large it is drawn.
struct Camera {
    double zoom = 1;
    QPointF origin;

    QPointF toScreen(QPointF point) const { return origin + point * zoom; }
    QRectF toScreen(const QRectF& rect) const { return {toScreen(rect.topLeft()), rect.size() * zoom}; }
    QPointF toLayout(QPointF point) const { return (point - origin) / zoom; }
    QRectF toLayout(const QRectF& rect) const { return {toLayout(rect.topLeft()), rect.size() / zoom}; }
    QTransform transform() const { return {zoom, 0, 0, zoom, origin.x(), origin.y()}; }
    // Shows all of `content` in the middle of `area`.
    static Camera fitting(const QRectF& content, const QRectF& area, double mostZoom);
    bool operator==(const Camera&) const = default;
};

// What a tree view shows, apart from the widget: the layout, the camera, and the glide from the last ones to these.
class TreeStage {
public:
    // Null without a tree.
    const TreeLayout* layout() const { return staging_.layout(); }
    const TreeLayout* plainLayout() const { return staging_.plain.get(); }
    const Staging& staging() const { return staging_; }
    const Camera& camera() const { return camera_; }
    const QRectF& area() const { return area_; }
    bool overflows() const;

    // `anchor` keeps its place on the screen, unless the whole tree is being shown. A preview moves the camera only
    // where that would otherwise end.
    void show(Staging next, const std::optional<Path>& anchor);
    // Fitting enlarges a small tree up to `naturalZoom`, and keeps its nodes out from under `covered`.
    void setArea(const QRectF& area, const QRectF& covered, double naturalZoom);
    void fit();
    void zoomAbout(QPointF screenPoint, double factor);
    void pan(QPointF screenShift);
    void centreOn(QPointF layoutPoint);
    bool needsToPanTo(const Path& path) const;
    // Pans no more than it takes.
    void reveal(const Path& path);

    // Call before a change that should glide, and then raise the progress from 0 to 1.
    void beginGlide();
    void setProgress(double progress) { progress_ = progress; }
    Camera shownCamera() const;
    TreeFrame frame() const;

private:
    Camera fitted() const;
    Camera fittedTo(const QRectF& area) const;
    bool showsAll(const TreeLayout& shown) const;
    QRectF screenRect(const Path& path) const;
    void keepInReach();

    Staging staging_;
    QRectF area_;
    QRectF covered_;
    Camera camera_;
    double naturalZoom_ = 1;
    bool fitting_ = true;

    double progress_ = 1;
    Camera cameraBefore_;
    QHash<NodeId, QPointF> placesBefore_;
};

} // namespace espalier
