#pragma once

#include <QScreen>
#include <QWidget>

namespace espalier {

// Gives a window this size, or as much of it as the screen has room for under a title bar.
inline void resizeWithinScreen(QWidget& window, const QSize& wanted) {
    window.resize(wanted.boundedTo(window.screen()->availableSize() - QSize(8, 32)));
}

} // namespace espalier
