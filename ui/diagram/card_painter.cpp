#include "ui/diagram/card_painter.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/node_facts.h"

#include <algorithm>

namespace espalier {

struct CardPainter::Job {
    int index;
    const TreeLayout::Item& item;
    const Node& node;
    const Face& face;
    const State& state;
    const Ink& ink;
    const Theme& theme;
    QRectF rect;
    bool ghost;

    bool isLeaf() const { return node.isLeaf() || state.asLeaf; }
    const Face::Writing& writing() const {
        return state.asLeaf && !face.asLeaf.title.isEmpty() ? face.asLeaf : face.own;
    }
    QColor titleColor() const { return ink.shade(ghost || node.isEmpty() ? theme.mutedText : theme.text); }
    // Darker on a tinted leaf, to keep its contrast.
    QColor captionColor() const { return ink.shade(mixed(theme.mutedText, theme.text, isLeaf() && !ghost ? 0.3 : 0)); }
};

CardPainter::CardPainter(Canvas& canvas, const TreeLayout& layout, const Marks& marks, double zoom)
    : canvas_(canvas), layout_(layout), marks_(marks), zoom_(zoom) {}

void CardPainter::paint(int index, const State& state, const Ink& ink) {
    const TreeLayout::Item& item = layout_[index];
    const Job job{index,
                  item,
                  *item.node,
                  *item.face,
                  state,
                  ink,
                  ink.theme(),
                  item.card.translated(state.shift),
                  item.ghost || state.doomed};
    frame(job);
    if (zoom_ < CardZoom)
        far(job);
    else if (zoom_ >= NearZoom && !layout_.look().picture)
        near(job);
    else
        middle(job);
}

void CardPainter::frame(const Job& job) {
    const Look& look = layout_.look();
    const Theme& theme = job.theme;
    const Ink& ink = job.ink;
    const bool open = job.node.isOpen() && !look.picture;
    const bool settled = job.isLeaf() && !open && !job.ghost;
    const double radius = look.style == Style::Cards ? (settled ? 14 : 6) : (settled ? 9 : 3);
    const double hair = look.picture ? 1 : std::max(1.0, 1 / zoom_) * (zoom_ > 1 ? 1 / zoom_ : 1);
    const double lit = job.item.ghost ? 0 : marks_.lit.value(job.item.id);

    QColor fill = job.ghost ? mixed(theme.panel, theme.canvas, 0.5) : theme.panel;
    Stroke border{ink.shade(theme.outline), hair, open || job.ghost};
    if (settled && !job.node.isEmpty()) {
        const QColor own = ink.ofNode(job.node);
        fill = mixed(theme.panel, own, ink.schema().isRegression() ? 0.22 : 0.15);
        border.color = mixed(border.color, own, 0.6);
    }
    if (lit > 0)
        border = {ink.shade(theme.accent), hair * (1.5 + 1.5 * lit), border.dashed};

    if (!job.face.foot.isEmpty()) {
        for (const double step : {2.0, 1.0})
            canvas_.box(job.rect.adjusted(4 * step, 8, -4 * step, 2.5 * step), radius, ink.shade(theme.panel),
                        {ink.shade(theme.outline), hair});
        if (zoom_ >= NameZoom) {
            const Letters letters{std::max(SmallLetters.size, 9 / zoom_), false};
            const QString foot = job.state.foot.isEmpty() ? job.face.foot : job.state.foot;
            canvas_.lines({job.rect.center().x(), job.rect.bottom() + 7}, {elided(foot, letters, job.rect.width())},
                          letters, ink.shade(theme.accent), true);
        }
    }
    if (job.state.selected) {
        const double gap = std::clamp(3.5 * zoom_, 2.5, 4.0) / zoom_;
        canvas_.box(job.rect.adjusted(-gap, -gap, gap, gap), radius + gap, {}, {theme.accent, 2 * hair});
    }
    canvas_.box(job.rect, zoom_ < NameZoom ? 0 : radius, ink.shade(fill), border);
}

void CardPainter::bars(const Job& job, const QRectF& rect) {
    const Ink ink = job.ghost ? job.ink.faded(0.45) : job.ink;
    const double detail = layout_.look().picture ? 4 : zoom_;
    if (!marks_.drawsOtherBar || job.item.ghost) {
        ink.bar(canvas_, rect, job.node.stats, detail);
        return;
    }
    const double height = rect.height() * 0.62;
    ink.bar(canvas_, {rect.left(), rect.center().y() - height * 1.1, rect.width(), height}, job.node.stats, detail);
    ink.bar(canvas_, {rect.left(), rect.center().y() + height * 0.1, rect.width(), height},
            marks_.otherStats.value(job.item.id), detail);
}

void CardPainter::far(const Job& job) {
    const QRectF inside = job.rect.adjusted(9, 5, -9, -9);
    if (zoom_ < NameZoom) {
        bars(job, inside.adjusted(0, 12, 0, -8));
        return;
    }
    const double barHeight = std::min(4.5 / zoom_, 12.0);
    const QRectF room(job.rect.left() + 4, job.rect.top() + 2, job.rect.width() - 8,
                      inside.bottom() - barHeight - job.rect.top() - 3);
    const FarText name = farName(job.writing().name, {std::min(10.5 / zoom_, 30.0), true}, room.size());
    canvas_.lines({room.center().x(), room.center().y() - name.size().height() / 2}, name.lines, name.letters,
                  job.titleColor(), true);
    bars(job, {inside.left(), inside.bottom() - barHeight, inside.width(), barHeight});
    // There is no room for a badge inside. The usual marks shrink to a dot, and the others hang below.
    if (const QString word = badgeText(job); !job.item.ghost && word != job.face.mark && job.face.foot.isEmpty())
        badge(job, 0, 0, {8.5 / zoom_, true});
    if (!job.face.mark.isEmpty() && !job.ghost) {
        const double radius = 3.5 / zoom_;
        canvas_.box({job.rect.right() - 1.5 * radius, job.rect.top() - 0.5 * radius, 2 * radius, 2 * radius}, radius,
                    job.ink.shade(job.theme.accent), {job.ink.shade(job.theme.panel), 1 / zoom_});
    }
}

void CardPainter::middle(const Job& job) {
    const Face& face = job.face;
    const Face::Writing& writing = job.writing();
    const Style style = layout_.look().style;
    const bool centred = style != Style::Cards && style != Style::Indented;
    const QRectF inside = job.rect.adjusted(face.padding.width(), face.padding.height(), -face.padding.width(), 0);
    const double x = centred ? inside.center().x() : inside.left();
    const double top = face.body == Face::Body::None && style != Style::Cards
                           ? job.rect.center().y() - face.textHeight(writing) / 2
                           : inside.top();
    const double titleWidth = textWidth(writing.title, face.titleLetters);
    double y = canvas_.lines({x, top}, writing.title, face.titleLetters, job.titleColor(), centred);
    badge(job, inside.top() + face.titleLetters.lineHeight() / 2, inside.width() - titleWidth,
          layout_.look().picture ? SmallLetters : Letters{10, true});
    if (face.captionBeside) {
        canvas_.text({x + titleWidth + card::CaptionGap, job.rect.center().y() + face.titleLetters.drop()},
                     writing.captions.front(), SmallLetters, job.captionColor());
        return;
    }
    if (style == Style::Cards)
        y = top + double(std::max(face.own.title.size(), face.asLeaf.title.size())) * face.titleLetters.lineHeight();
    if (face.body == Face::Body::Bar) {
        bars(job, {inside.left(), y + (card::BarSpace - card::BarHeight) / 2, inside.width(), card::BarHeight});
        y += card::BarSpace;
    } else if (face.body == Face::Body::Plot) {
        job.ink.plot(canvas_, {inside.left(), y + 4, inside.width(), card::PlotSpace - 8}, job.node.stats);
        y += card::PlotSpace;
    }
    QStringList captions = writing.captions;
    if (const int focus = job.ink.focusClass(); focus >= 0 && !job.node.isEmpty()) {
        const Stats& stats = job.node.stats;
        const QString text = QStringLiteral("%1 · %2 %3")
                                 .arg(rowsText(stats.weight), percentText(stats.counts[focus] / stats.weight),
                                      job.ink.schema().target.levels[focus]);
        captions = captions.size() > 1 ? wrappedOrElided(text, SmallLetters, inside.width(), int(captions.size()))
                                       : QStringList{elided(text, SmallLetters, inside.width() + 6)};
    }
    canvas_.lines({x, y}, captions, SmallLetters, job.captionColor(), centred);
}

void CardPainter::near(const Job& job) {
    const QRectF inside = job.rect.adjusted(8, 4, -8, -3);
    const Letters title{9, true};
    const Letters small{6, false};
    const QString name = elided(job.writing().name, title, inside.width() - (badgeText(job).isEmpty() ? 0 : 34));
    const double y = canvas_.lines(inside.topLeft(), {name}, title, job.titleColor());
    badge(job, inside.top() + title.lineHeight() / 2, inside.width() - textWidth(name, title), {6, true});
    bars(job, {inside.left(), y + 1, inside.width(), 3.5});
    const int room = int((inside.bottom() - y - 6) / small.lineHeight() + 0.2);
    const QStringList facts = nodeFacts(layout_, job.index, marks_, job.ink.words(), 4);
    QStringList lines;
    for (int fact = 0; fact < facts.size() && lines.size() < room; ++fact) {
        const int spare = room - int(lines.size() + facts.size()) + fact;
        lines << wrappedOrElided(facts[fact], small, inside.width(), 1 + std::max(spare, 0));
    }
    canvas_.lines({inside.left(), y + 6}, lines, small, job.captionColor());
}

QString CardPainter::badgeText(const Job& job) const {
    if (job.item.ghost)
        return tr("preview");
    if (const auto word = marks_.badges.find(job.item.id); word != marks_.badges.end())
        return drawable(*word);
    if (marks_.doomed.contains(job.item.id) && !job.state.doomed && !job.isLeaf())
        return tr("cut here");
    if (const auto place = marks_.queuePlaces.find(job.item.id); place != marks_.queuePlaces.end())
        return queuePlaceText(*place);
    return job.state.asLeaf ? QString() : job.face.mark;
}

void CardPainter::badge(const Job& job, double middle, double room, Letters letters) {
    const double scale = letters.size / SmallLetters.size;
    const double padding = card::PillPadding * scale;
    const QString text = elided(badgeText(job), letters, job.rect.width() - 8 - 2 * padding);
    if (text.isEmpty())
        return;
    QRectF pill(0, 0, textWidth(text, letters) + 2 * padding, card::PillHeight * scale);
    // One that would cover the title hangs from the bottom of the card.
    pill.moveCenter({0, pill.width() <= room + 1 ? middle : job.rect.bottom() + pill.height() * 0.2});
    pill.moveRight(job.rect.right() - job.face.padding.width() + 3);
    const bool tinted = job.isLeaf() && !job.node.isOpen() && !job.ghost;
    canvas_.box(pill, pill.height() / 2, job.ink.shade(tinted ? job.theme.panel : job.theme.accentTint), {});
    canvas_.text({pill.left() + padding, pill.center().y() + letters.drop()}, text, letters,
                 job.ink.shade(job.theme.accent));
}

// It may spread over the width of its card, and over most of the room for its edge.
FarText CardPainter::farLabelOf(int index) const {
    const TreeLayout::Item& item = layout_[index];
    const QSizeF own = item.face->labelSize;
    const double edge = layout_.along(item.card.topLeft()) - layout_.levels()[item.level - 1].end;
    const QSizeF room =
        layout_.scene().direction == Direction::Down
            ? QSizeF(std::max(own.width(), item.card.width()) + 4, std::min(edge, own.height() + 48) - 10)
            : QSizeF(edge - 22, item.card.height());
    return farLabel(layout_, index, {9.5 / zoom_}, room);
}

void CardPainter::paintLabel(int index, const State& state, const Ink& ink) {
    const TreeLayout::Item& item = layout_[index];
    if (item.parent < 0 || zoom_ < NameZoom)
        return;
    const Theme& theme = ink.theme();
    const Look& look = layout_.look();
    const bool down = layout_.scene().direction == Direction::Down;
    QRectF rect = layout_.labelRect(index).translated(state.shift);
    QStringList lines = item.face->label;
    Letters letters = SmallLetters;
    if (zoom_ < CardZoom) {
        const FarText text = farLabelOf(index);
        if (text.lines.isEmpty())
            return;
        lines = text.lines;
        letters = text.letters;
        const QSizeF size = text.size() + QSizeF(10, 2);
        rect = QRectF(down ? QPointF(rect.center().x() - size.width() / 2, rect.bottom() - size.height())
                           : QPointF(rect.right() - size.width(), rect.center().y() - size.height() / 2),
                      size);
    } else if (zoom_ >= NearZoom && !look.picture) {
        letters.size = 8;
        const QRectF whole = rect;
        rect.setSize(rect.size() * letters.size / SmallLetters.size);
        rect.moveCenter(whole.center());
    }
    const bool centred = down || !layout_.labelsAboveCards();
    if (look.style == Style::Cards && centred)
        canvas_.box(rect, std::min(rect.height() / 2, letters.size * 0.85), ink.shade(theme.panel),
                    {ink.shade(theme.line.darker(theme.dark ? 80 : 105)), look.picture ? 1 : 1 / zoom_});
    else if (!layout_.labelsAboveCards())
        canvas_.box(rect, 3, theme.canvas, {});
    canvas_.lines({centred ? rect.center().x() : rect.left() + 4,
                   rect.center().y() - double(lines.size()) * letters.lineHeight() / 2},
                  lines, letters, ink.shade(item.ghost || state.doomed ? theme.mutedText : theme.text), centred);
}

} // namespace espalier
