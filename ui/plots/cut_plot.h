#pragma once

#include "ui/plots/histogram.h"

#include <QWidget>

namespace espalier {

// A numeric attribute at a node: its classes above, the score of each cut below, and cuts that can be dragged.
class CutPlot : public QWidget {
public:
    CutPlot();

    // Cuts snap to multiples of `step`, or if that is 0 to round numbers.
    void setData(Histogram histogram, const Field& field, const Stats& node, double step);
    void setCuts(const std::vector<Cut>& cuts, int current);
    // A round place for one more cut, in the widest interval.
    std::optional<double> freePlace() const;
    // In this widget's coordinates.
    int pixelOf(double value) const;

    std::function<void(int cut, double value)> dragged;
    std::function<void()> released;
    std::function<void(double value)> cutWanted; // a click while there is none
    std::function<void(int cut)> removalWanted;  // the Delete key

private:
    class Canvas;
    Canvas* canvas_;
};

} // namespace espalier
