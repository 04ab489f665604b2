#pragma once

#include "ui/diagram/layout.h"

// From afar, letters keep their size on the screen while the room for them shrinks. These make text fit what is left.
namespace espalier {

struct FarText {
    QStringList lines; // none if nothing true fits
    Letters letters;

    QSizeF size() const { return {textWidth(lines, letters), double(lines.size()) * letters.lineHeight()}; }
};

// In these letters or slightly smaller ones, on as many lines as fit; failing that, ending in "…".
FarText farName(const QString& name, Letters letters, QSizeF room);
// The condition on the edge into an item. It shortens to "≤ 5 or ?" and "Alab… +12", and never cuts a number.
FarText farLabel(const TreeLayout& layout, int index, Letters letters, QSizeF room);

} // namespace espalier
