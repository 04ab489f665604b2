#include "ui/pictures/pagination.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace espalier {
namespace {

constexpr double PartGap = 22;
// How far back a small part may go to fill a gap.
constexpr int OpenSheets = 4;

struct Piece {
    int top;
    int firstBranch = 0;
    int from = -1;     // the piece that leads here
    int fromItem = -1; // and the folded node in it; −1 where this goes on with more of that piece's branches
    PicturePart part;
    int sheet = 0;
    int number = 0;
};

std::vector<Piece> cutAll(PartCutter& cutter, const Outline& outline, int top) {
    std::vector<Piece> pieces;
    for (std::vector<Piece> waiting{{top}}; !waiting.empty();) {
        Piece& piece = pieces.emplace_back(std::move(waiting.back()));
        waiting.pop_back();
        piece.part = cutter.cut(piece.top, piece.firstBranch);
        const TreeLayout& layout = *piece.part.layout;
        const int from = int(pieces.size()) - 1;
        if (layout.scene().endBranch < layout[0].node->children.size())
            waiting.push_back({piece.top, layout.scene().endBranch, from});
        for (int item = layout.size() - 1; item > 0; --item)
            if (cutter.wasCut(layout[item]))
                waiting.push_back({outline.indexOf(layout.path(item)), 0, from, item});
    }
    return pieces;
}

// Returns the number of sheets. A part takes one column or both.
int pack(std::vector<Piece>& pieces, const QRectF& area) {
    PicturePart& overview = pieces[0].part;
    overview.rect = {area.topLeft(), QSizeF(area.width(), overview.rect.height())};
    overview.spread(0);
    std::vector<std::array<double, 2>> used{{overview.height() + PartGap, overview.height() + PartGap}};
    for (Piece& piece : std::span(pieces).subspan(1)) {
        piece.part.spread(0);
        QRectF& rect = piece.part.rect;
        const bool wide = rect.width() > area.width() / 2;
        for (piece.sheet = std::max(int(used.size()) - OpenSheets, pieces[piece.from].sheet);; ++piece.sheet) {
            if (piece.sheet == used.size())
                used.push_back({0, 0});
            auto& columns = used[piece.sheet];
            const int column = !wide && columns[1] < columns[0] ? 1 : 0;
            const double top = wide ? std::ranges::max(columns) : columns[column];
            if (top > 0 && top + rect.height() > area.height())
                continue;
            rect.moveTopLeft({column == 0 ? area.left() : area.right() - rect.width(), area.top() + top});
            columns[column] = columns[wide ? 1 : column] = top + rect.height() + PartGap;
            break;
        }
    }
    std::vector<int> counts(used.size());
    for (const Piece& piece : pieces)
        ++counts[piece.sheet];
    for (Piece& piece : pieces)
        if (counts[piece.sheet] == 1)
            piece.part.spread(area.height() - piece.part.height());
    return int(used.size());
}

void link(Piece& piece, Piece& from, std::vector<PictureSheet>& sheets) {
    PicturePart& part = piece.part;
    part.name = tr("Part %1").arg(piece.number);
    part.origin =
        from.number == 0 ? tr("from the overview") : tr("from part %1 on page %2").arg(from.number).arg(from.sheet + 1);
    const QRectF nameLine(part.rect.topLeft(), QSizeF(part.rect.width(), 24));
    QPointF back = from.part.rect.topLeft();
    if (piece.fromItem >= 0) {
        const TreeLayout& layout = *from.part.layout;
        from.part.feet.insert(layout[piece.fromItem].id, partFoot(piece.number, piece.sheet + 1));
        const QRectF node =
            (layout[piece.fromItem].card | layout.footRect(piece.fromItem)).translated(from.part.offset());
        sheets[from.sheet].links.push_back({node, piece.sheet, part.rect.topLeft()});
    } else {
        from.part.heading.back() += tr("; more in part %1").arg(piece.number);
        const QRectF line(back + QPointF(0, from.part.headingHeight() - 24), QSizeF(from.part.rect.width(), 18));
        sheets[from.sheet].links.push_back({line, piece.sheet, part.rect.topLeft()});
    }
    sheets[piece.sheet].links.push_back({nameLine, from.sheet, back});
}

} // namespace

std::vector<PictureSheet> paginate(PartCutter& cutter, const Outline& outline, int top, const PictureSheet& blank,
                                   const QRectF& area) {
    std::vector<Piece> pieces = cutAll(cutter, outline, top);
    std::vector<PictureSheet> sheets(pack(pieces, area), blank);
    std::vector<int> order(pieces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int index) {
        const Piece& piece = pieces[index];
        return std::tuple(piece.sheet, piece.part.rect.top(), piece.part.rect.left());
    });
    for (int place = 0; place < order.size(); ++place)
        pieces[order[place]].number = place;
    for (Piece& piece : std::span(pieces).subspan(1))
        link(piece, pieces[piece.from], sheets);
    for (const int index : order)
        sheets[pieces[index].sheet].parts.push_back(std::move(pieces[index].part));
    return sheets;
}

} // namespace espalier
