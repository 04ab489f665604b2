#pragma once

#include "ui/diagram/ink.h"

namespace espalier {

// The key to a tree's colours, set in rows from the top left corner: its classes, or the scale of its values.
class Legend {
public:
    // Classes that do not fit are counted in a last entry.
    Legend(const Ink& ink, const Look& look, double width, int mostRows, Letters letters = SmallLetters);

    QSizeF size() const { return size_; }
    void paint(Canvas& canvas, QPointF corner) const;

    static constexpr int Nothing = -1;
    static constexpr int More = -2;
    // A class, or one of the above.
    int entryAt(QPointF point) const;
    QRectF entryRect(int label) const;

private:
    static constexpr int Ramp = -3;
    struct Entry {
        int label;
        QString text;
        QRectF rect;
    };
    double swatchRoom() const { return letters_.size + 5; }
    bool add(int label, const QString& text, double reserve);

    Ink ink_;
    Letters letters_;
    double width_;
    int mostRows_;
    std::vector<Entry> entries_;
    QSizeF size_{0, 0};
};

} // namespace espalier
