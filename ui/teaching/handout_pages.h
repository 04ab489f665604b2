#pragma once

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace espalier {

// A PDF in the making, whose pages are `width` pixels across.
class HandoutPages {
public:
    HandoutPages(QSizeF points, double width, const QString& title);

    QPainter& painter() { return painter_; }
    QRectF area(double margin) const { return QRectF({}, size_).adjusted(margin, margin, -margin, -margin); }
    // Returns the new page's number.
    int turn();
    QByteArray finish();

private:
    QSizeF size_;
    QBuffer buffer_;
    QPdfWriter writer_{&buffer_};
    QPainter painter_;
    int count_ = 0;
};

} // namespace espalier
