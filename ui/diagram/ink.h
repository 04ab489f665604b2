#pragma once

#include "ui/diagram/canvas.h"
#include "ui/diagram/face.h"
#include "ui/theme/theme.h"

namespace espalier {

QColor mixed(const QColor& from, const QColor& to, double share);

// What colours and patterns mean in one tree, and the small charts that are drawn with them. It comes from the whole
// tree, so every part of that tree is drawn to the same scales.
class Ink {
public:
    // A picture has the light theme on white.
    Ink(const Scene& scene, const Look& look, const Theme& theme = Theme::light());

    const Theme& theme() const { return theme_; }
    const Schema& schema() const { return *schema_; }
    int focusClass() const { return focusClass_; }
    QString valueText(double value) const { return words_->valueText(value); }
    const Typesetter& words() const { return *words_; }
    // The same on screen in another theme, with one class against the rest unless that is −1. This takes no time.
    Ink restyled(const Theme& theme, int focusClass = -1) const;
    // The same, paler: 1 is invisible.
    Ink faded(double fade) const;
    QColor shade(const QColor& color) const;

    QColor ofClass(int label) const;
    QColor ofValue(double value) const;
    QColor ofNode(const Node& node) const;
    // The values at the two ends of the colour scale, and of the box plots' axis.
    std::pair<double, double> colourRange() const { return colourRange_; }
    std::pair<double, double> axisRange() const { return axisRange_; }

    struct Stripe {
        int label; // −1 for the rest
        double share;
    };
    // The classes in the order in which they are drawn. Those under `leastShare` come last, as one.
    std::vector<Stripe> stripes(const Stats& stats, double leastShare) const;

    // The same, or one stripe for a regression, and their colours.
    std::vector<Stripe> ribbonStripes(const Stats& stats, double leastShare) const;
    QColor ofRibbon(const Node& node, int label) const;

    void swatch(Canvas& canvas, const QRectF& rect, int label, bool patterned = true) const;
    // A class bar or a box plot. `zoom` says how much detail would show.
    void bar(Canvas& canvas, const QRectF& rect, const Stats& stats, double zoom = 4) const;
    // A bar chart or an upright box plot, with its axis.
    void plot(Canvas& canvas, const QRectF& rect, const Stats& stats) const;

private:
    void boxPlot(Canvas& canvas, const QRectF& rect, const Stats& stats, bool upright) const;

    SchemaPtr schema_;
    std::shared_ptr<const Typesetter> words_;
    Theme theme_;
    bool greyscale_;
    int focusClass_ = -1;
    double fade_ = 0;
    std::pair<double, double> colourRange_;
    std::pair<double, double> axisRange_;
};

} // namespace espalier
