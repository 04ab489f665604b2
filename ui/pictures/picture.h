#pragma once

#include "core/base/watch.h"
#include "ui/diagram/ink.h"
#include "ui/diagram/layout.h"

namespace espalier {

enum class Page { Fit, A4, Letter, Slide, Column, Wide, Poster };
// In points, upright. Page::Fit has none.
QSizeF pageSize(Page page);

inline constexpr double LeastPoints = 7;
inline constexpr Letters PictureTitleLetters{18, true};
// More than this would make some thousand pages, or an SVG file that no program opens.
inline constexpr int MostDrawnNodes = 20'000;
inline constexpr int LeastDpi = 36;
inline constexpr int MostDpi = 1200;

struct PictureOptions {
    Page page = Page::Fit;
    std::optional<Direction> direction; // unset: whichever fits the page better
    std::optional<Style> style;         // unset: the first of cards, compact and indented that fits
    Look look;                          // but for its style and tightness
    std::optional<int> depth;           // counted from the top of the scene
    QString title;
    QString subtitle;
    bool legend = true;
    int dpi = 200;
};

// What a format allows.
struct Medium {
    static constexpr double Boundless = 1e9;

    bool paged = false;
    QSizeF largest{Boundless, Boundless}; // in points, either way up, for Page::Fit
    QSizeF paper;                         // if valid, in place of the options' page
};

// A subtree on a sheet, with its heading and footnotes. Lengths are in the layout's pixels.
struct PicturePart {
    std::shared_ptr<const TreeLayout> layout;
    QString name;   // "Part 3", on a paged picture
    QString origin; // "from part 1 on page 1"
    QStringList heading;
    QStringList footnotes;
    QRectF rect;
    QHash<NodeId, QString> feet;

    double headingHeight() const;
    double height() const;
    // Loosens the tree within the part's width and some more height.
    void spread(double spareHeight);
    // What to add to a point of the layout to get one of the sheet.
    QPointF offset() const;
};

struct PageLink {
    QRectF from;
    int sheet;
    QPointF to;
};

struct PictureSheet {
    QSizeF points;
    double scale = 1; // points per pixel
    double margin = 0;
    std::vector<PicturePart> parts;
    std::vector<PageLink> links;

    QSizeF size() const { return points / scale; }
};

// A tree set on one sheet or more, in no particular format.
struct Picture {
    PictureOptions options; // with the style and direction that were chosen
    Ink ink;
    std::vector<PictureSheet> sheets;
    QStringList notes; // what was done to make it fit

    double smallestFont() const;
    // "297 × 210 mm. The smallest text is 8.2 pt.", then the notes.
    QString summary() const;
    // In the sheet's pixels, on white.
    void paint(Canvas& canvas, int sheet) const;
    // The height of the title and legend in this width. It draws them if given a canvas.
    double header(double width, Canvas* canvas = nullptr, QPointF corner = {}) const;
};

// No text is under LeastPoints. To hold to that it tightens the tree, turns it, and at last folds it or, where the
// medium has pages, continues the folded subtrees on further sheets. A scene's preview is left out.
// Where it would have to draw more than MostDrawnNodes, it throws an Error.
Picture composePicture(const Scene& scene, const PictureOptions& options, const Medium& medium,
                       const Watch& watch = {});

} // namespace espalier
