#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/legend.h"
#include "ui/pictures/pagination.h"

#include <algorithm>

namespace espalier {
namespace {

// In points per pixel. The least has a little to spare, for the rounding of formats.
constexpr double LeastScale = (LeastPoints + 0.02) / SmallLetters.size;
constexpr double NaturalScale = 0.75;
constexpr double FooterRoom = 24;
// Beyond this many nodes, pages are tried one way only.
constexpr int MostNodesToCompare = 1500;

struct Paper {
    std::vector<QSizeF> ways; // in points, upright and turned
    double margin;
    double mostScale;
    double comfortableScale = 0; // for a page that is read from afar: under this, a plainer style may be better
    bool isTrimmed = false;      // to the height that the tree needs
};

Paper paperFor(Page page, const Medium& medium) {
    const auto bothWays = [](QSizeF size) {
        const QSizeF upright(std::min(size.width(), size.height()), std::max(size.width(), size.height()));
        return std::vector{upright, upright.transposed()};
    };
    if (medium.paper.isValid())
        return {bothWays(medium.paper), 36, 1};
    switch (page) {
    case Page::A4:
    case Page::Letter:
        return {bothWays(pageSize(page)), 32, 1};
    case Page::Slide:
        return {{pageSize(page)}, 24, 1.6, 1};
    case Page::Column:
    case Page::Wide:
        return {{pageSize(page)}, 2, NaturalScale, 0, true};
    case Page::Poster:
        return {bothWays(pageSize(page)), 96, 4, 1.6};
    case Page::Fit:
        break;
    }
    return {bothWays(medium.largest), 12, NaturalScale};
}

// One way of setting the tree.
struct Setting {
    Style style;
    Direction direction;
    bool tight;
    QSizeF points;
    bool shallow = false;
};

class PageFitter {
public:
    PageFitter(Scene scene, const PictureOptions& options, const Medium& medium, const Watch& watch)
        : scene_(std::move(scene)), outline_(scene_.tree), top_(outline_.indexOf(scene_.top)), options_(options),
          paged_(medium.paged), watch_(watch), paper_(paperFor(options.page, medium)),
          cropped_(options.page == Page::Fit && !medium.paper.isValid()), ink_(scene_, pictureLook()) {
        scene_.preview.reset();
        scene_.folded.remove(outline_[top_].id);
        for (int index = top_; options.depth && index < outline_[top_].end; ++index)
            if (outline_[index].depth == outline_[top_].depth + *options.depth)
                scene_.folded.insert(outline_[index].id);
    }

    Picture compose() {
        refuseTooMany();
        if (cropped_) {
            // Unless it is too large even so, the tree is set as asked, with the sheet's long side across it.
            const QSizeF points = paper_.ways[preferredDirection() == Direction::Down ? 1 : 0];
            if (auto picture = whole({options_.style.value_or(Style::Cards), preferredDirection(), false, points}))
                return *picture;
        }
        std::optional<Picture> best;
        for (const Style style : options_.style ? std::vector{*options_.style}
                                                : std::vector{Style::Cards, Style::Compact, Style::Indented}) {
            if (best && (scaleOf(*best) >= paper_.comfortableScale || style == Style::Indented))
                break;
            if (auto picture = bestWhole(style); picture && (!best || scaleOf(*picture) > 1.15 * scaleOf(*best)))
                best = std::move(picture);
        }
        if (best)
            return explained(*best);
        if (paged_ && cropped_) {
            paper_ = paperFor(options_.page = Page::A4, {});
            cropped_ = false;
        }
        const bool narrow = options_.page == Page::Column && options_.direction != Direction::Down;
        return explained(divided(options_.style.value_or(narrow ? Style::Indented : Style::Compact)));
    }

private:
    Look pictureLook() const {
        Look look = options_.look;
        look.picture = true;
        return look;
    }

    void refuseTooMany() const {
        int shown = 0;
        for (int index = top_; index < outline_[top_].end; ++shown)
            index = scene_.folded.contains(outline_[index].id) ? outline_[index].end : index + 1;
        if (shown > MostDrawnNodes && (paged_ || (cropped_ && paper_.ways[0].width() >= Medium::Boundless)))
            throw Error(tr("The tree has %1 nodes, and a picture draws up to %2. Limit its depth, or draw one subtree.")
                            .arg(groupedText(shown), groupedText(MostDrawnNodes)));
    }

    Direction preferredDirection() const {
        return options_.style == Style::Indented ? Direction::Right : options_.direction.value_or(scene_.direction);
    }

    std::vector<Setting> settings(Style style, bool tight) const {
        const bool indented = style == Style::Indented;
        const std::optional<Direction> given = indented ? Direction::Right : options_.direction;
        std::vector<Setting> all;
        for (const Direction direction : {Direction::Right, Direction::Down})
            for (const QSizeF points : paper_.ways)
                if (given.value_or(direction) == direction)
                    for (const bool shallow : tight && !indented ? std::vector{false, true} : std::vector{false})
                        all.push_back({style, direction, tight, points, shallow});
        return all;
    }

    static double scaleOf(const Picture& picture) { return picture.sheets.front().scale; }

    // Larger text is better up to a point, but so are air and the direction that the reader expects.
    double appeal(const Picture& picture) const {
        const double enough = std::max(0.85, 1.1 * paper_.comfortableScale);
        // Air would only make an indented tree longer, and in a journal length is dear.
        const double tightness = paper_.isTrimmed && picture.options.style == Style::Indented ? 1.01 : 0.85;
        return (std::min(scaleOf(picture), enough) + scaleOf(picture) / 20) *
               (picture.options.look.tight ? tightness : 1) * (picture.options.look.shallow ? 0.93 : 1) *
               (picture.options.direction == preferredDirection() ? 1.25 : 1);
    }

    std::optional<Picture> bestWhole(Style style) const {
        std::optional<Picture> best;
        if (style == Style::Indented && !options_.style && options_.direction == Direction::Down)
            return best;
        for (const bool tight : {false, true})
            for (const Setting& setting : settings(style, tight))
                if (auto picture = whole(setting); picture && (!best || appeal(*picture) > appeal(*best)))
                    best = std::move(picture);
        return best;
    }

    Picture blank(const Setting& setting) const {
        Picture picture{options_, ink_, {{setting.points, LeastScale, paper_.margin / LeastScale}}};
        picture.options.look = pictureLook();
        picture.options.look.style = setting.style;
        picture.options.look.tight = setting.tight;
        picture.options.look.shallow = setting.shallow;
        picture.options.style = setting.style;
        picture.options.direction = setting.direction;
        return picture;
    }

    static QRectF area(const Picture& picture) {
        const PictureSheet& sheet = picture.sheets.front();
        const QRectF inside =
            QRectF(QPointF(), sheet.size()).adjusted(sheet.margin, sheet.margin, -sheet.margin, -sheet.margin);
        return inside.adjusted(0, picture.header(inside.width()), 0, 0);
    }

    PartCutter cutter(const Picture& picture, const QRectF& room, bool paged) const {
        Scene scene = scene_;
        scene.direction = *picture.options.direction;
        return {scene, outline_, picture.options.look, room.size(), paged, watch_};
    }

    std::optional<Picture> whole(const Setting& setting) const {
        Picture picture = blank(setting);
        const std::optional<PicturePart> part = cutter(picture, area(picture), false).whole();
        if (!part)
            return std::nullopt;
        enlarge(picture, *part);
        return picture;
    }

    // Puts a part on the one sheet, as large as it can be.
    void enlarge(Picture& picture, const PicturePart& smallest) const {
        PictureSheet& sheet = picture.sheets.front();
        const auto fitsAt = [&](double scale) {
            sheet.scale = scale;
            sheet.margin = paper_.margin / scale;
            const QRectF room = area(picture);
            sheet.parts = {PartCutter::dress(smallest.layout, room.size(), false)};
            PicturePart& part = sheet.parts.front();
            part.rect.moveTopLeft(room.topLeft());
            return part.layout->bounds().width() <= room.width() && part.height() <= room.height() &&
                   part.footnotes.join(QString()).count(u'…') <= smallest.footnotes.join(QString()).count(u'…');
        };
        double low = LeastScale;
        double high = paper_.mostScale;
        if (!fitsAt(high)) {
            while (high - low > 0.004)
                (fitsAt((low + high) / 2) ? low : high) = (low + high) / 2;
            fitsAt(low);
        }
        if (!cropped_)
            sheet.parts.front().spread(paper_.isTrimmed ? 0 : area(picture).height() - sheet.parts.front().height());
        const double spare = area(picture).height() - sheet.parts.front().height();
        if (cropped_)
            crop(picture);
        else if (paper_.isTrimmed)
            sheet.points.rheight() -= spare * sheet.scale;
        else
            sheet.parts.front().rect.translate(0, std::min(spare * 0.4, 60.0));
    }

    static void crop(Picture& picture) {
        PictureSheet& sheet = picture.sheets.front();
        PicturePart& part = sheet.parts.front();
        const PictureOptions& options = picture.options;
        const double legend = options.legend ? Legend(picture.ink, options.look, 560, 200).size().width() : 0;
        const double text =
            std::max({textWidth(options.title, PictureTitleLetters), textWidth(options.subtitle, SmallLetters),
                      textWidth(part.heading, SmallLetters), textWidth(part.footnotes, SmallLetters)});
        const double width = std::max({part.layout->bounds().width(), legend, std::min(text, 640.0)}) + 1;
        part = PartCutter::dress(part.layout, {width, sheet.size().height()}, false);
        part.rect.moveTopLeft({sheet.margin, sheet.margin + picture.header(width)});
        const QSizeF points = QSizeF(part.rect.right() + sheet.margin, part.rect.bottom() + sheet.margin) * sheet.scale;
        sheet.points = {std::ceil(points.width()), std::ceil(points.height())};
    }

    // Folded on one sheet, or continued on as few as can be.
    Picture divided(Style style) const {
        std::optional<Picture> best;
        std::optional<Error> failure;
        const auto merit = [&](const Picture& picture) {
            // A part is a jump for the reader, and a page costs as much as three.
            int cost = 0;
            for (const PictureSheet& sheet : picture.sheets)
                cost += 3 + int(sheet.parts.size());
            return paged_ ? -cost : picture.sheets[0].parts[0].layout->size();
        };
        for (const Setting& setting : settings(style, true)) {
            try {
                Picture picture = paged_ ? pages(setting) : folded(setting);
                if (!best || merit(picture) > merit(*best))
                    best = std::move(picture);
            } catch (const Error& error) {
                failure = error;
            }
            if (best && (paged_ || cropped_) && outline_[top_].end - top_ > MostNodesToCompare)
                break;
        }
        if (!best)
            throw Error(failure->message());
        return *best;
    }

    Picture folded(const Setting& setting) const {
        Picture picture = blank(setting);
        PartCutter cutting = cutter(picture, area(picture), false);
        const PicturePart part = cutting.cut(top_, 0);
        enlarge(picture, part);
        const int nodes = outline_[top_].end - top_;
        picture.notes
            << tr("Folded to fit: %1 of %2 nodes are shown.").arg(groupedText(part.layout->size()), groupedText(nodes));
        if (nodes <= MostDrawnNodes)
            picture.notes << tr("A PDF shows them all, on further pages.");
        return picture;
    }

    Picture pages(const Setting& setting) const {
        Picture picture = blank(setting);
        const QRectF room = area(picture).adjusted(0, 0, 0, -FooterRoom);
        PartCutter cutting = cutter(picture, room, true);
        picture.sheets = paginate(cutting, outline_, top_, picture.sheets.front(), room);
        if (PictureSheet& sheet = picture.sheets.front(); paper_.isTrimmed && picture.sheets.size() == 1) {
            const auto bottom = [](const PicturePart& part) { return part.rect.top() + part.height(); };
            sheet.points.setHeight((bottom(std::ranges::max(sheet.parts, {}, bottom)) + sheet.margin) * sheet.scale);
        }
        picture.notes
            << (picture.sheets.size() == 1
                    ? tr("One page: an overview, then its subtrees, numbered and linked.")
                    : tr("%1 pages: an overview, then its subtrees, numbered and linked.").arg(picture.sheets.size()));
        return picture;
    }

    Picture explained(Picture picture) const {
        if (picture.options.direction != preferredDirection() && picture.options.style != Style::Indented)
            picture.notes.prepend(picture.options.direction == Direction::Right ? tr("Turned sideways to fit.")
                                                                                : tr("Turned upright to fit."));
        if (!options_.style && picture.options.style != Style::Cards)
            picture.notes.prepend(picture.options.style == Style::Compact ? tr("Set in the compact style to fit.")
                                                                          : tr("Set in the indented style to fit."));
        return picture;
    }

    Scene scene_;
    Outline outline_;
    int top_;
    PictureOptions options_;
    bool paged_;
    const Watch& watch_;
    Paper paper_;
    bool cropped_;
    Ink ink_;
};

} // namespace

Picture composePicture(const Scene& scene, const PictureOptions& options, const Medium& medium, const Watch& watch) {
    scene.tree.at(scene.top); // throws if there is no such node
    return PageFitter(scene, options, medium, watch).compose();
}

} // namespace espalier
