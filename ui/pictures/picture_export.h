#pragma once

#include "core/export/formats.h"
#include "ui/pictures/picture.h"

#include <QImage>

class QPrinter;
class QWidget;

namespace espalier {

// The scene of a whole model: the first tree of a committee.
Scene sceneOf(const Model& model);

// Any thread may call these. An extension is "svg", "pdf", "png" or "tex"; any other is a UsageError.
bool isPictureExtension(const QString& extension);
Picture composeFor(const QString& extension, const Scene& scene, const PictureOptions& options,
                   const Watch& watch = {});
QByteArray pictureBytes(const QString& extension, const Picture& picture, const Watch& watch = {});
QImage sheetImage(const Picture& picture, int sheet, double dpi);

// The rows that the pictures add to the table of export formats. They take the project's tree, and from `view` only
// its direction, folds and top. `tell` gets each picture's summary.
ExportFormats pictureFormats(const Scene& view, const PictureOptions& options,
                             const std::function<void(const QString&)>& tell = {});
// The options with a subtitle that says so, if the model's first tree is not all of it.
PictureOptions optionsFor(const Model& model, PictureOptions options);

// What goes on the clipboard: an image and SVG. Any thread may make one.
struct PictureCopy {
    QImage image;
    QByteArray png; // or else the window's thread would have to encode it on pasting
    QByteArray svg;
    QString summary;

    static PictureCopy of(const Scene& scene, const PictureOptions& options = {}, const Watch& watch = {});
    void toClipboard() const;
};

// On the printer's paper, whatever the options' page.
void printPicture(const Scene& scene, const PictureOptions& options, QPrinter& printer, const Watch& watch = {});
// Asks for the printer first, and prints in a job. Returns false if the user declines.
bool printPicture(const Scene& scene, QWidget* parent, const PictureOptions& options = {});

} // namespace espalier
