#pragma once

#include <QFrame>

#include <functional>

namespace espalier {

// "−", "Fit" and "+", to float in a corner of the tree. They take no focus, since the keys −, 0 and + do the same.
class ZoomButtons : public QFrame {
public:
    using Action = std::function<void()>;
    ZoomButtons(QWidget* parent, const Action& zoomOut, const Action& fit, const Action& zoomIn);

    // Takes the present theme's colours.
    void restyle();
};

} // namespace espalier
