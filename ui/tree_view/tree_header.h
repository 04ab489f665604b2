#pragma once

#include "ui/diagram/legend.h"

#include <QWidget>

namespace espalier {

// The strip above the tree: the way to the selected node on the left, the legend on the right.
class TreeHeader : public QWidget {
    Q_OBJECT

public:
    static constexpr int Height = 36; // of its first row

    explicit TreeHeader(QWidget* parent);
    void present(const Scene& scene, const std::optional<Path>& selected, const std::optional<Ink>& ink);

    // More than Height where the legend needs rows of its own.
    int neededHeight() const;
    void fitTo(int width);

    // Null for one that has no room.
    QRect crumbRect(int depth) const;
    QRect classRect(int label) const;

signals:
    void selectRequested(const espalier::Path& path);
    void focusClassRequested(int label);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Crumb {
        int depth;
        QString text;
        QRectF rect;
    };
    void arrange();
    Letters letters(double smaller = 1) const;
    QString crumbText(int depth, int mostLevels) const;
    const Crumb* crumbAt(QPointF point) const;
    int classAt(QPointF point) const;
    void offerClasses(const QPoint& globalPosition);

    Scene scene_;
    Path path_;
    std::optional<Ink> ink_;
    std::optional<Legend> legend_;
    QPointF legendCorner_;
    std::vector<Crumb> crumbs_;
};

} // namespace espalier
