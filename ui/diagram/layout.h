#pragma once

#include "core/base/watch.h"
#include "ui/diagram/face.h"

#include <QRectF>

namespace espalier {

// A scene with every node in its place, in pixels at 100%. No card, label or foot overlaps another.
class TreeLayout {
public:
    // Parents come before their children, and branches in order.
    struct Item {
        NodePtr node;
        FacePtr face;
        NodeId id = RootId;
        int parent = -1;
        int branch = 0;
        int level = 0;
        int end = 0;        // the index after its subtree
        bool ghost = false; // a child of the previewed node
        QRectF card;
        // The ribbon into it: its width, and where its middle leaves the parent, from the middle of that card.
        double ribbonWidth = 0;
        double ribbonStart = 0;
    };
    // "Along" is from the root towards the leaves, and "across" is at right angles to that.
    struct Level {
        std::vector<int> items; // in order across
        double start = 0;       // along: where the labels start
        double cards = 0;       // where the cards start
        double end = 0;         // and where they end; in a picture, leaves may go on
        double reach = 0;       // across: the farthest that anything lies from the middle of its card

        void shift(double distance);
    };

    TreeLayout(const Scene& scene, const Look& look);
    // The typesetter must suit the scene.
    TreeLayout(const Scene& scene, Typesetter& typesetter, const Watch& watch = {});

    const Scene& scene() const { return scene_; }
    const Look& look() const { return look_; }
    int size() const { return int(items_.size()); }
    const Item& operator[](int index) const { return items_[index]; }
    const std::vector<Level>& levels() const { return levels_; }
    const QRectF& bounds() const { return bounds_; }
    // Numbered from 1.
    const QStringList& footnotes() const { return footnotes_.texts(); }

    // Each of these is null if the item has none.
    QRectF labelRect(int index) const;
    QRectF footRect(int index) const;
    bool labelsAboveCards() const;

    double across(QPointF point) const { return scene_.direction == Direction::Down ? point.x() : point.y(); }
    double along(QPointF point) const { return scene_.direction == Direction::Down ? point.y() : point.x(); }
    QPointF point(double across, double along) const {
        return scene_.direction == Direction::Down ? QPointF(across, along) : QPointF(along, across);
    }

    // The test that leads to an item; for a ghost, the one being previewed. Null at the top.
    SplitPtr splitAbove(const Item& item) const;
    Path path(int index) const;
    // The node itself if it is drawn, or else the last one on the way to it.
    int nearest(const Path& path) const;
    // −1 if the node is not drawn.
    int indexOf(const Path& path) const;
    // The item whose card, label or foot is within `slack` of the point; −1 if there is none.
    int itemAt(QPointF point, double slack = 0) const;
    // Of a level's items, those that may show between two places across, with their edges if asked.
    std::span<const int> between(const Level& level, double low, double high, bool withEdges) const;

    void translate(QPointF shift);
    // Puts more air between the nodes, where a page has room to spare.
    void spreadWithin(QSizeF room);

private:
    void build(Typesetter& typesetter, const Watch& watch);
    void collect(Typesetter& typesetter, const Watch& watch);
    void place();
    void indent();
    void shareRibbons();
    QRectF wholeRect(int index) const;

    Scene scene_;
    Look look_;
    std::vector<Item> items_;
    std::vector<Level> levels_;
    QRectF bounds_;
    Footnotes footnotes_;
};

} // namespace espalier
