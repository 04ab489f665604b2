#include "ui/teaching/handout_pages.h"

#include "ui/pictures/pdf.h"

namespace espalier {

HandoutPages::HandoutPages(QSizeF points, double width, const QString& title) : size_(points * width / points.width()) {
    buffer_.open(QIODevice::WriteOnly);
    preparePdf(writer_, points, title);
    painter_.begin(&writer_);
    painter_.scale(points.width() / width, points.width() / width);
}

int HandoutPages::turn() {
    if (count_ > 0)
        writer_.newPage();
    return ++count_;
}

QByteArray HandoutPages::finish() {
    painter_.end();
    return buffer_.data();
}

} // namespace espalier
