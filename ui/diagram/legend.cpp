#include "ui/diagram/legend.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace espalier {
namespace {

constexpr double RampWidth = 72;
constexpr double EntryGap = 14;

} // namespace

Legend::Legend(const Ink& ink, const Look& look, double width, int mostRows, Letters letters)
    : ink_(ink), letters_(letters), width_(width), mostRows_(mostRows) {
    const Schema& schema = ink.schema();
    const QString target = elided(schema.target.name, letters, std::min(width - 10, 220.0));
    if (schema.isRegression()) {
        add(Nothing, target + ':', 0);
        add(Ramp, ink.valueText(ink.colourRange().first), 0);
        if (look.bar && look.style == Style::Cards)
            add(Nothing,
                tr("box plots span %1 to %2")
                    .arg(ink.valueText(ink.axisRange().first), ink.valueText(ink.axisRange().second)),
                0);
        return;
    }
    if (look.picture)
        add(Nothing, target + ':', 0);
    const int count = schema.classCount();
    const double moreRoom = textWidth(tr("+%1 more").arg(count), letters) + EntryGap;
    for (int label = 0; label < count; ++label) {
        const QString name = elided(schema.target.levels[label], letters, std::min(width - swatchRoom(), 260.0));
        if (!add(label, name, label + 1 < count ? moreRoom : 0)) {
            add(More, tr("+%1 more").arg(count - label), 0);
            break;
        }
    }
}

bool Legend::add(int label, const QString& text, double reserve) {
    double width = textWidth(text, letters_) + (label >= 0 ? swatchRoom() : 0);
    if (label == Ramp)
        width += RampWidth + 10 + textWidth(ink_.valueText(ink_.colourRange().second), letters_);
    const double rowHeight = std::max(18.0, letters_.lineHeight() + 3);
    QRectF rect(0, 0, width, rowHeight);
    if (!entries_.empty())
        rect.moveTopLeft(entries_.back().rect.topRight() + QPointF(EntryGap, 0));
    const auto overflows = [&] {
        const bool lastRow = rect.bottom() >= mostRows_ * rowHeight;
        return rect.right() + (lastRow ? reserve : 0) > width_;
    };
    if (overflows() && !entries_.empty())
        rect.moveTopLeft({0, rect.bottom()});
    if (rect.bottom() > mostRows_ * rowHeight || overflows())
        return false;
    entries_.push_back({label, text, rect});
    size_ = size_.expandedTo({rect.right(), rect.bottom()});
    return true;
}

void Legend::paint(Canvas& canvas, QPointF corner) const {
    const Theme& theme = ink_.theme();
    for (const auto& [label, text, place] : entries_) {
        const QRectF rect = place.translated(corner);
        const double baseline = rect.center().y() + letters_.drop();
        const bool muted = label < 0 || (ink_.focusClass() >= 0 && label != ink_.focusClass());
        canvas.text({rect.left() + (label >= 0 ? swatchRoom() : 0), baseline}, text, letters_,
                    label == More ? theme.accent : (muted ? theme.mutedText : theme.text));
        if (label >= 0)
            ink_.swatch(canvas, {rect.left(), rect.center().y() - letters_.size / 2, letters_.size, letters_.size},
                        label);
        if (label != Ramp)
            continue;
        constexpr int Steps = 12;
        const auto [low, high] = ink_.colourRange();
        const double left = rect.left() + textWidth(text, letters_) + 5;
        for (int step = 0; step < Steps; ++step) {
            const double start = RampWidth * step / Steps;
            canvas.fill({left + start, rect.center().y() - 4.5, RampWidth - start, 9},
                        ink_.ofValue(std::lerp(low, high, step / (Steps - 1.0))));
        }
        canvas.text({left + RampWidth + 5, baseline}, ink_.valueText(high), letters_, theme.mutedText);
    }
}

int Legend::entryAt(QPointF point) const {
    for (const Entry& entry : entries_)
        if (entry.label != Ramp && entry.rect.adjusted(-4, -4, 4, 4).contains(point))
            return entry.label;
    return Nothing;
}

QRectF Legend::entryRect(int label) const {
    const auto entry = std::ranges::find(entries_, label, &Entry::label);
    return entry == entries_.end() ? QRectF() : entry->rect;
}

} // namespace espalier
