#pragma once

#include "ui/diagram/far_text.h"
#include "ui/diagram/ink.h"

namespace espalier {

// Under these zooms a node is a speck, then a chip with its bar, then a chip with its name, then a card. From the
// last one up it shows all its facts.
inline constexpr double ChipZoom = 0.12;
inline constexpr double NameZoom = 0.27;
inline constexpr double CardZoom = 0.66;
inline constexpr double NearZoom = 1.75;

// Draws one node, and the label of the edge into it.
class CardPainter {
public:
    struct State {
        QPointF shift;
        bool doomed = false; // about to be pruned
        bool asLeaf = false; // its split is a later step
        bool selected = false;
        QString foot; // in place of the face's
    };

    // The zoom decides the detail, and the size of the letters from afar.
    CardPainter(Canvas& canvas, const TreeLayout& layout, const Marks& marks, double zoom);
    void paint(int index, const State& state, const Ink& ink);
    void paintLabel(int index, const State& state, const Ink& ink);

private:
    struct Job;
    void frame(const Job& job);
    void far(const Job& job);
    void middle(const Job& job);
    void near(const Job& job);
    void bars(const Job& job, const QRectF& rect);
    void badge(const Job& job, double middle, double room, Letters letters);
    FarText farLabelOf(int index) const;
    QString badgeText(const Job& job) const;

    Canvas& canvas_;
    const TreeLayout& layout_;
    const Marks& marks_;
    double zoom_;
};

} // namespace espalier
