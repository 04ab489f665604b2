#pragma once

#include "ui/tree_view/stage.h"

#include <QPixmap>

namespace espalier {

// The whole tree in a corner of the view, with the part in view marked.
class Minimap {
public:
    // Null while all of the tree is in view.
    static QRectF rect(const TreeStage& stage);
    static QPointF toLayout(const TreeStage& stage, QPointF screenPoint);

    // The tree or its colours have changed.
    void forget() { picture_ = {}; }
    void paint(QPainter& painter, const TreeStage& stage, const Ink& ink);

private:
    QPixmap picture_;
};

} // namespace espalier
