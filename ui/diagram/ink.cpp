#include "ui/diagram/ink.h"

#include <algorithm>
#include <array>

namespace espalier {
namespace {

constexpr int ColourCount = 7;
constexpr std::array<QRgb, 3> Greys{0x454545, 0xC4C4C4, 0x868686};

QColor greyed(const QColor& color) {
    const int grey = qGray(color.rgb());
    return {grey, grey, grey};
}

double positionIn(std::pair<double, double> range, double value) {
    // Halved, so that the difference of two huge numbers stays finite.
    const double span = range.second / 2 - range.first / 2;
    return span > 0 ? std::clamp((value / 2 - range.first / 2) / span, 0.0, 1.0) : 0.5;
}

// Lines rather than a brush, so that they stay sharp and look the same in every format.
QPainterPath hatching(const QRectF& rect, int pattern, double pitch) {
    QPainterPath path;
    const auto add = [&](double x1, double y1, double x2, double y2) {
        path.moveTo(rect.left() + x1, rect.top() + y1);
        path.lineTo(rect.left() + x2, rect.top() + y2);
    };
    const double width = rect.width();
    const double height = rect.height();
    if (pattern == 0 || pattern == 2) {
        for (int line = 1; line * pitch * 1.3 < width + height; ++line) {
            const double sum = line * pitch * 1.3;
            const double from = std::max(0.0, sum - height);
            const double to = std::min(width, sum);
            if (pattern == 0)
                add(from, sum - from, to, sum - to);
            else
                add(width - from, sum - from, width - to, sum - to);
        }
    }
    for (int line = 0; (pattern == 1 || pattern == 4) && (line + 0.6) * pitch < width; ++line)
        add((line + 0.6) * pitch, 0, (line + 0.6) * pitch, height);
    for (int line = 0; (pattern == 3 || pattern == 4) && (line + 0.6) * pitch < height; ++line)
        add(0, (line + 0.6) * pitch, width, (line + 0.6) * pitch);
    return path;
}

} // namespace

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

Ink::Ink(const Scene& scene, const Look& look, const Theme& theme)
    : schema_(scene.schema), words_(std::make_shared<Typesetter>(scene, look)), theme_(theme),
      greyscale_(look.greyscale) {
    if (look.picture)
        theme_.canvas = theme_.panel;
    if (greyscale_)
        for (QColor* role : {&theme_.line, &theme_.outline, &theme_.text, &theme_.mutedText, &theme_.accent,
                             &theme_.accentTint, &theme_.warning})
            *role = greyed(*role);
    if (!schema_->isRegression())
        return;
    const auto& quartiles = scene.tree.root()->stats.quartiles;
    axisRange_ = {quartiles.front(), quartiles.back()};
    colourRange_ = {quartiles[1], quartiles[3]};
    for (const Outline::Entry& entry : Outline(scene.tree))
        colourRange_ = {std::min(colourRange_.first, entry.node->value),
                        std::max(colourRange_.second, entry.node->value)};
}

Ink Ink::restyled(const Theme& theme, int focusClass) const {
    Ink other = *this;
    other.theme_ = theme;
    other.focusClass_ = focusClass < schema_->classCount() ? focusClass : -1;
    return other;
}

Ink Ink::faded(double fade) const {
    Ink paler = *this;
    paler.fade_ = 1 - (1 - fade_) * (1 - fade);
    return paler;
}

QColor Ink::shade(const QColor& color) const {
    return fade_ > 0 ? mixed(color, theme_.canvas, fade_) : color;
}

QColor Ink::ofClass(int label) const {
    if (label < 0 || label >= schema_->classCount() || (focusClass_ >= 0 && label != focusClass_))
        return shade(mixed(theme_.outline, theme_.panel, 0.4));
    return shade(greyscale_ ? QColor(Greys[label % Greys.size()]) : classColor(label));
}

QColor Ink::ofValue(double value) const {
    const double position = positionIn(colourRange_, value);
    const QColor color = sequentialColor(theme_.dark ? 0.8 * (1 - position) : position);
    return shade(greyscale_ ? greyed(color) : color);
}

QColor Ink::ofNode(const Node& node) const {
    return schema_->isRegression() ? ofValue(node.value) : ofClass(node.label);
}

std::vector<Ink::Stripe> Ink::stripes(const Stats& stats, double leastShare) const {
    std::vector<Stripe> all;
    double rest = 0;
    for (int label = 0; stats.weight > 0 && label < stats.counts.size(); ++label) {
        const double share = stats.counts[label] / stats.weight;
        if (share > 0 && share >= leastShare && (focusClass_ < 0 || label == focusClass_))
            all.push_back({label, share});
        else
            rest += share;
    }
    if (rest > 0)
        all.push_back({-1, rest});
    return all;
}

std::vector<Ink::Stripe> Ink::ribbonStripes(const Stats& stats, double leastShare) const {
    return schema_->isRegression() ? std::vector<Stripe>{{-1, 1}} : stripes(stats, leastShare);
}

QColor Ink::ofRibbon(const Node& node, int label) const {
    return schema_->isRegression() ? mixed(theme_.canvas, ofNode(node), 0.85)
                                   : mixed(theme_.canvas, ofClass(label), theme_.dark ? 0.75 : 0.55);
}

void Ink::swatch(Canvas& canvas, const QRectF& rect, int label, bool patterned) const {
    const QColor color = ofClass(label);
    canvas.fill(rect, color);
    const int round = label / (greyscale_ ? int(Greys.size()) : ColourCount) - 1;
    if (!patterned || round < 0 || rect.width() < 2 || (focusClass_ >= 0 && label != focusClass_))
        return;
    // Five patterns, in light and dark ink, fine and coarse.
    const bool dark = (round / 5 % 2 == 1) != (qGray(color.rgb()) > 190 && fade_ == 0);
    const bool coarse = round / 10 % 2 == 1;
    const QPainterPath lines = hatching(rect, round % 5, coarse ? 5.5 : 3.2);
    if (!lines.isEmpty())
        canvas.shape(lines, {}, {shade(dark ? QColor(0x202020) : QColor(Qt::white)), coarse ? 1.8 : 0.9});
}

void Ink::bar(Canvas& canvas, const QRectF& rect, const Stats& stats, double zoom) const {
    if (stats.weight <= 0) {
        canvas.fill(rect, shade(theme_.line));
        return;
    }
    if (schema_->isRegression()) {
        boxPlot(canvas, rect, stats, false);
        return;
    }
    double left = rect.left();
    for (const auto [label, share] : stripes(stats, 0.5 / (rect.width() * zoom))) {
        swatch(canvas, {left, rect.top(), share * rect.width(), rect.height()}, label, zoom > 0.5);
        left += share * rect.width();
    }
}

void Ink::boxPlot(Canvas& canvas, const QRectF& rect, const Stats& stats, bool upright) const {
    const auto at = [&](int quartile, double side) {
        const double position = positionIn(axisRange_, stats.quartiles[quartile]);
        return upright ? QPointF(rect.left() + side * rect.width(), rect.bottom() - position * rect.height())
                       : QPointF(rect.left() + position * rect.width(), rect.top() + side * rect.height());
    };
    const Stroke thin{shade(theme_.mutedText), 0.8};
    if (!upright)
        canvas.fill(rect, shade(mixed(theme_.line, theme_.panel, 0.45)));
    canvas.line(at(0, 0.5), at(4, 0.5), thin);
    for (const int end : {0, 4})
        canvas.line(at(end, 0.25), at(end, 0.75), thin);
    const QColor color = ofValue(stats.mean);
    const QRectF middleHalf = QRectF(at(1, 0), at(3, 1)).normalized();
    canvas.box(middleHalf, 0, color, {thin.color, 0.6});
    const bool onDark = qGray(color.rgb()) < 120 && (upright ? middleHalf.height() : middleHalf.width()) > 4;
    canvas.line(at(2, 0), at(2, 1), {shade(onDark ? QColor(Qt::white) : QColor(0x202020)), 1.2});
}

void Ink::plot(Canvas& canvas, const QRectF& rect, const Stats& stats) const {
    const bool regression = schema_->isRegression();
    const std::array<QString, 2> ticks{regression ? valueText(axisRange_.second) : QStringLiteral("100%"),
                                       regression ? valueText(axisRange_.first) : QStringLiteral("0")};
    const double margin =
        std::min(std::max(textWidth(ticks[0], SmallLetters), textWidth(ticks[1], SmallLetters)), rect.width() - 24);
    const QRectF area = rect.adjusted(margin + 4, 5, 0, -5);
    for (const int end : {0, 1}) {
        const double y = end == 0 ? area.top() : area.bottom();
        const QString tick = elided(ticks[end], SmallLetters, margin);
        canvas.rightText({area.left() - 4, y + SmallLetters.drop()}, tick, SmallLetters, shade(theme_.mutedText));
    }
    canvas.box(area, 0, shade(theme_.panel), {shade(theme_.line), 0.8});
    if (stats.weight <= 0)
        return;
    if (regression) {
        boxPlot(canvas, area.adjusted(area.width() * 0.28, 0, -area.width() * 0.28, 0), stats, true);
        return;
    }
    const double pitch = (area.width() - 4) / double(stats.counts.size());
    for (int label = 0; label < stats.counts.size(); ++label) {
        const double height = area.height() * stats.counts[label] / stats.weight;
        if (height > 0)
            swatch(canvas, {area.left() + 2 + (label + 0.1) * pitch, area.bottom() - height, pitch * 0.8, height},
                   label);
    }
}

} // namespace espalier
