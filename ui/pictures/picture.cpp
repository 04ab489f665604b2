#include "ui/pictures/picture.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/legend.h"
#include "ui/diagram/tree_painter.h"

#include <algorithm>
#include <array>

namespace espalier {
namespace {

constexpr double FootnoteGap = 12;

} // namespace

QSizeF pageSize(Page page) {
    constexpr std::array<QSizeF, 7> Sizes{
        {{}, {595, 842}, {612, 792}, {960, 540}, {241, 650}, {505, 650}, {2384, 3370}}};
    return Sizes[int(page)];
}

double PicturePart::headingHeight() const {
    const double text =
        (name.isEmpty() ? 0 : TitleLetters.lineHeight() + 8) + double(heading.size()) * SmallLetters.lineHeight();
    return text > 0 ? text + 8 : 0;
}

double PicturePart::height() const {
    return headingHeight() + layout->bounds().height() +
           (footnotes.isEmpty() ? 0 : FootnoteGap + double(footnotes.size()) * SmallLetters.lineHeight());
}

void PicturePart::spread(double spareHeight) {
    auto looser = std::make_shared<TreeLayout>(*layout);
    looser->spreadWithin({rect.width(), layout->bounds().height() + spareHeight});
    layout = std::move(looser);
    rect.setHeight(height());
}

QPointF PicturePart::offset() const {
    return QPointF(rect.center().x() - layout->bounds().center().x(),
                   rect.top() + headingHeight() - layout->bounds().top());
}

double Picture::smallestFont() const {
    return std::ranges::min(sheets, {}, &PictureSheet::scale).scale * SmallLetters.size;
}

QString Picture::summary() const {
    const QSize millimetres = (sheets.front().points * 25.4 / 72).toSize();
    const QString size = tr("%1 × %2 mm. The smallest text is %3 pt.")
                             .arg(groupedText(millimetres.width()), groupedText(millimetres.height()),
                                  roundedText(smallestFont(), smallestFont() < 10 ? 2 : 3));
    return (QStringList{size} + notes).join(' ');
}

double Picture::header(double width, Canvas* canvas, QPointF corner) const {
    double height = 0;
    const auto write = [&](const QString& text, Letters letters, const QColor& color) {
        if (text.isEmpty())
            return;
        const QStringList lines = wrappedOrElided(text, letters, width, 3);
        if (canvas != nullptr)
            canvas->lines(corner + QPointF(0, height), lines, letters, color);
        height += double(lines.size()) * letters.lineHeight() + 2;
    };
    write(options.title, PictureTitleLetters, ink.theme().text);
    write(options.subtitle, SmallLetters, ink.theme().mutedText);
    if (options.legend) {
        const Legend legend(ink, options.look, width, options.page == Page::Fit ? 200 : 12);
        if (canvas != nullptr)
            legend.paint(*canvas, corner + QPointF(0, height));
        height += legend.size().height();
    }
    return height > 0 ? height + 10 : 0;
}

void Picture::paint(Canvas& canvas, int index) const {
    const PictureSheet& sheet = sheets[index];
    const Theme& theme = ink.theme();
    const QSizeF size = sheet.size();
    canvas.fill({QPointF(), size}, theme.panel);
    header(size.width() - 2 * sheet.margin, &canvas, {sheet.margin, sheet.margin});
    for (const PicturePart& part : sheet.parts) {
        double y = part.rect.top();
        if (!part.name.isEmpty()) {
            canvas.line(part.rect.topLeft(), part.rect.topRight(), {theme.line});
            const double baseline = y + 6 + TitleLetters.lineHeight() / 2 + TitleLetters.drop();
            const double indent = textWidth(part.name, TitleLetters) + 8;
            canvas.text({part.rect.left(), baseline}, part.name, TitleLetters, theme.text);
            canvas.text({part.rect.left() + indent, baseline},
                        elided(part.origin, SmallLetters, part.rect.width() - indent), SmallLetters, theme.accent);
            y += TitleLetters.lineHeight() + 8;
        }
        canvas.lines({part.rect.left(), y}, part.heading, SmallLetters, theme.mutedText);
        TreeLayout placed = *part.layout;
        placed.translate(part.offset());
        paintTree(canvas, placed, ink, {}, {.feet = part.feet});
        canvas.lines({part.rect.left(), placed.bounds().bottom() + FootnoteGap}, part.footnotes, SmallLetters,
                     theme.mutedText);
    }
    if (sheets.size() > 1)
        canvas.lines({size.width() / 2, size.height() - sheet.margin - SmallLetters.lineHeight()},
                     {tr("Page %1 of %2").arg(index + 1).arg(sheets.size())}, SmallLetters, theme.mutedText, true);
}

} // namespace espalier
