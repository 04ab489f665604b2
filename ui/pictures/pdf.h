#pragma once

#include "ui/pictures/picture.h"

class QPdfWriter;

namespace espalier {

// For pages of this size with no margins, on which a unit is a point.
void preparePdf(QPdfWriter& writer, QSizeF points, const QString& title);

// Qt cannot link one page of a PDF to another. This appends an update to a file from QPdfWriter that does.
QByteArray withLinks(QByteArray pdf, const std::vector<PictureSheet>& sheets);

} // namespace espalier
