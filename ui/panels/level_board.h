#pragma once

#include "core/fit/inspector.h"

#include <QWidget>

namespace espalier {

// The categories at a node as chips, in one lane per branch. They are dragged, or moved with Up and Down.
class LevelBoard : public QWidget {
public:
    LevelBoard();

    void setData(const Profile& profile, const Field& field, const Stats& node);
    void setTest(const Test& test);
    // The levels that have rows here.
    const std::vector<int>& present() const { return present_; }
    QRect chipRect(int level) const;
    // The lane after the last branch's makes a new one.
    QRect laneRect(int branch) const { return lanes_[branch]; }

    std::function<void(int level, int branch)> moved;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void arrange();
    int chipAt(const QPoint& position) const;
    int laneAt(const QPoint& position) const;
    int laneOf(int chip) const;
    void paintChip(QPainter& painter, int chip, const QRect& rect) const;
    void send(int chip, int lane);

    Profile profile_;
    QStringList levels_;
    Stats node_;
    Test test_;
    std::vector<int> present_; // by chip
    std::vector<QRect> chips_;
    std::vector<QRect> lanes_;
    int current_ = 0;
    std::optional<QPoint> grip_; // where in the current chip it is held
    QPoint pointer_;
};

} // namespace espalier
