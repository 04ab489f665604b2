#pragma once

#include "ui/diagram/scene.h"

#include <QWidget>

namespace espalier {

class TreeLayout;
struct Staging;

// The tree on screen, with its breadcrumb, legend, zoom buttons and minimap. It only mirrors what it is given:
// a click or a key asks for a change through a signal.
class TreeView : public QWidget {
    Q_OBJECT

public:
    explicit TreeView(QWidget* parent = nullptr);
    ~TreeView() override;

    // Nodes glide to their new places, and the selected one stays in view. A large tree is laid out in a job, and
    // the last one stays on show meanwhile.
    void setScene(const Scene& scene);
    void setMarks(const Marks& marks);
    const Scene& scene() const;
    const Marks& marks() const;

    // Shows the whole tree, and keeps doing so as it changes until the user zooms or pans.
    void fit();
    void zoomBy(double factor);
    double zoom() const;
    // In this widget's coordinates, once any animation has ended; null if the node is not shown.
    QRect nodeRect(const Path& path) const;

signals:
    void selectRequested(const espalier::Path& path); // a click, an arrow key, the breadcrumb
    void foldToggled(const espalier::Path& path);     // a double click, or a click on the fold's badge
    void previewAccepted();                           // a click on a ghost child
    void focusClassRequested(int label);              // a click in the legend; −1 for all classes
    void menuRequested(const espalier::Path& path, const QPoint& globalPosition);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void arrange();
    void restyle();
    void takeStaging(const Staging& staging);
    void present();
    void glide(const std::function<void()>& change);
    void jump(const std::function<void()>& change);
    int itemAt(QPointF position) const;
    std::optional<Path> pathOf(const TreeLayout& layout, int index) const;
    void walk(int key);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace espalier
