#pragma once

#include "ui/diagram/layout.h"

namespace espalier {

// What the near view and the tooltip say of a node, one line each: rows, impurity and score, counts per class,
// other rows, why growth stopped.
QStringList nodeFacts(const TreeLayout& layout, int index, const Marks& marks, const Typesetter& words,
                      int mostClasses);

// The node's condition in full and its facts, as rich text in which the user's words are escaped.
QString nodeTooltip(const TreeLayout& layout, int index, const Marks& marks, const Typesetter& words);

// The last conditions on the way to the top of a scene: "Records = no › Income ≤ 100".
QString wayTo(const Scene& scene);

// "next", "2nd", "3rd", for a place in the queue counted from 0.
QString queuePlaceText(int place);

} // namespace espalier
