#pragma once

#include <QBrush>
#include <QColor>
#include <QFont>

namespace espalier {

// Colours by role. Text roles have 4.5:1 contrast on `panel` and `canvas`.
struct Theme {
    bool dark = false;
    QColor canvas;  // behind the tree
    QColor panel;   // panels and cards
    QColor line;    // dividers and the borders of controls
    QColor outline; // the borders of cards, axes
    QColor text;
    QColor mutedText;
    QColor accent;
    QColor onAccent;
    QColor accentTint; // selected rows, badges
    QColor warning;

    static const Theme& light();
    static const Theme& night();
    // The one that the application's palette was made from. A change reaches widgets as QEvent::PaletteChange.
    static const Theme& current();
};

inline constexpr int ClassColorCount = 7;
QColor classColor(int label);
// The colour, with a pattern from the eighth class on. For widgets; pictures draw their patterns as lines.
QBrush classBrush(int label);
// The one scale for regression, from 0 to 1.
QColor sequentialColor(double position);

// The embedded font, so that text measures the same on every machine.
QFont appFont(int pixelSize = 13, bool bold = false);

} // namespace espalier
