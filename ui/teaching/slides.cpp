#include "ui/teaching/slides.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/explain/explainer.h"
#include "core/explain/race.h"
#include "core/explain/replay.h"
#include "core/tree/wording.h"
#include "ui/diagram/far_text.h"
#include "ui/diagram/legend.h"
#include "ui/diagram/node_facts.h"
#include "ui/teaching/handout_pages.h"
#include "ui/teaching/step_picture.h"

namespace espalier {
namespace {

constexpr double SlideMargin = 36;
constexpr double RankingWidth = 250;
constexpr double LegibleScale = 0.75;
constexpr double LargestExcerptScale = 1.15;
constexpr int MostSplitsOnASlide = 40;
constexpr int MostLevelsAboveSplit = 4;

void paintRanking(Canvas& canvas, const QRectF& rect, const Schema& schema, const Ranking& ranking, const Node& node,
                  const Theme& theme) {
    constexpr double RowHeight = 44;
    const Letters small{12};
    canvas.text(rect.topLeft() + QPointF(10, 14), tr("Candidate tests"), small, theme.mutedText);
    canvas.rightText(rect.topRight() + QPointF(-10, 14), ranking.scoreName, small, theme.mutedText);
    std::vector<Candidate> tests = ranking.candidates;
    std::erase_if(tests, [](const Candidate& each) { return !each.test; });
    const auto isTaken = [&](const Candidate& each) { return each.attribute == node.split->test.attribute; };
    const size_t room = std::min(tests.size(), size_t((rect.height() - 80) / RowHeight));
    if (const auto taken = std::ranges::find_if(tests, isTaken);
        taken != tests.end() && taken - tests.begin() >= int(room))
        tests[room - 1] = *taken;
    const double best = tests.empty() ? 0 : std::ranges::max_element(tests, {}, &Candidate::merit)->merit;
    QRectF row(rect.left(), rect.top() + 24, rect.width(), RowHeight - 2);
    for (const Candidate& test : std::span(tests).first(room)) {
        const Letters letters{14, isTaken(test)};
        const QColor color = test.isEligible() ? theme.text : theme.mutedText;
        const QString score = workedNumber(test.score);
        const FarText name =
            farName(testTitle(schema, *test.test) + (test.isEligible() ? "" : " · " + obstacleText(test.obstacle)),
                    letters, {row.width() - 30 - textWidth(score, letters), 30});
        if (isTaken(test))
            canvas.box(row, 6, theme.accentTint, {});
        canvas.lines(row.topLeft() + QPointF(10, 17 - name.size().height() / 2), name.lines, name.letters, color);
        canvas.rightText(row.topRight() + QPointF(-10, 17 + letters.drop()), score, letters, color);
        if (best > 0 && test.merit > 0)
            canvas.box({row.left() + 10, row.top() + 34, std::max(3.0, (row.width() - 20) * test.merit / best), 3}, 1.5,
                       isTaken(test) ? theme.accent : theme.outline, {});
        row.translate(0, RowHeight);
    }
    const QString more = tests.size() > room ? tr("%1 more score less. ").arg(tests.size() - room) : QString();
    canvas.lines(row.topLeft() + QPointF(10, 6), wrappedOrElided(more + ranking.reason, small, row.width() - 20, 3),
                 small, theme.mutedText);
}

// The node at `path` with its children, and some levels above it with their other branches folded.
Scene sceneAround(Scene scene, const Path& path, int levelsAbove) {
    scene.top = Path(path.begin(), path.end() - std::min<qsizetype>(levelsAbove, std::ssize(path)));
    for (Path at = scene.top; at.size() < path.size(); at.push_back(path[at.size()]))
        for (int branch = 0; branch < int(scene.tree.at(at).children.size()); ++branch)
            if (branch != path[at.size()])
                scene.folded.insert(childId(idOf(at), branch));
    return scene;
}

// For a tree too large to read as a whole: as it stands while that fits, and then as much as fits around the split.
void paintExcerpt(QPainter& painter, const QRectF& stage, const Scene& sofar, const Path& path, int made,
                  PictureOptions options, const Theme& theme) {
    options.style = options.style.value_or(Style::Compact);
    options.direction = options.direction.value_or(Direction::Down);
    const QRectF room = stage.adjusted(0, SmallLetters.lineHeight(), 0, 0);
    Scene scene = sofar;
    StepFormat format = made <= MostSplitsOnASlide ? StepFormat::of({scene}, room.size(), options) : StepFormat();
    for (int levels = MostLevelsAboveSplit; levels >= 0 && format.scale < LegibleScale; --levels) {
        scene = sceneAround(sofar, path, levels);
        format = StepFormat::of({scene}, room.size(), options);
    }
    format.scale = std::clamp(format.scale, LegibleScale, LargestExcerptScale);
    StepPicture(scene, format).paint(painter, room.topLeft(), theme, made);
    if (!scene.top.empty())
        PainterCanvas(painter).lines(
            stage.topLeft() + QPointF(12, 0),
            wrappedOrElided(tr("Below %1").arg(wayTo(scene)), SmallLetters, stage.width() - 24, 2), SmallLetters,
            theme.mutedText);
}

void paintHeading(Canvas& canvas, const QRectF& area, const QString& heading, const QString& facts,
                  const Theme& theme) {
    const Letters letters{std::clamp(std::floor(area.width() / textWidth(heading, {1, true})), 17.0, 26.0), true};
    canvas.text(area.topLeft() + QPointF(0, 20), elided(heading, letters, area.width()), letters, theme.text);
    canvas.text(area.topLeft() + QPointF(0, 44), elided(facts, {15}, area.width()), {15}, theme.mutedText);
}

} // namespace

QByteArray slideBytes(const Work& work, const std::optional<Study>& study, const PictureOptions& options,
                      const Watch& watch) {
    const Outline whole(work.tree());
    const auto isFolded = [&](const Outline::Entry& entry) { return options.depth && entry.depth >= *options.depth; };
    if (const auto count = std::ranges::count_if(
            whole, [&](const Outline::Entry& entry) { return !entry.node->isLeaf() && !isFolded(entry); });
        count > MostSlideSplits)
        throw Error(tr("The tree has %1 splits, and slides are made for up to %2. Prune it, or limit the depth.")
                        .arg(groupedText(double(count)), groupedText(MostSlideSplits)));
    const Scene scene{work.model.schema,
                      withStepsInTurn(whole.collapsed([&](int index) { return isFolded(whole[index]); }))};
    const Outline outline(scene.tree);
    const std::vector<int> splits = splitOrder(outline);
    const Schema& schema = work.schema();
    const QString title = options.title.isEmpty() ? tr("Growing a tree for %1").arg(schema.target.name) : options.title;
    const bool onPaper = options.page == Page::A4 || options.page == Page::Letter;
    HandoutPages pages(onPaper ? pageSize(options.page).transposed() : pageSize(Page::Slide), 960, title);
    const QRectF area = pages.area(SlideMargin);
    const QRectF stage = area.adjusted(-12, 58, study ? -RankingWidth - 4 : 12, -8);
    const StepFormat format = StepFormat::of({scene}, stage.size(), options);
    const StepPicture picture(scene, format);
    Theme theme = Theme::light();
    if (options.look.greyscale)
        std::tie(theme.accent, theme.accentTint) = std::pair(theme.text, QColor(0xEE, 0xEE, 0xEE));
    PainterCanvas canvas(pages.painter());
    for (int made = 0; made <= int(splits.size()); ++made) {
        watch.report(tr("Drawing slides"), made / double(splits.size() + 1));
        const int index = made == 0 ? 0 : splits[made - 1];
        const Node& node = outline.node(index);
        const Path path = outline.path(index);
        QString heading = title;
        QString facts = tr("All %1 start at the root").arg(rowsText(node.stats.weight));
        if (made > 0) {
            heading = tr("Split %1: %2").arg(QString::number(made), testTitle(schema, node.split->test));
            facts = tr("At %1, with %2").arg(nodeText(schema, scene.tree, path), rowsText(node.stats.weight));
        }
        const int number = pages.turn();
        if (study) {
            const Ranking ranking = Inspector(*study, work, path, watch).ranking(watch);
            facts += " · " + ranking.impurityName + ' ' + workedNumber(ranking.impurity);
            if (made > 0)
                paintRanking(canvas, {area.right() - RankingWidth, stage.top() + 8, RankingWidth + 10, stage.height()},
                             schema, ranking, node, theme);
        }
        paintHeading(canvas, area, heading, facts, theme);
        Scene shown = scene;
        if (format.scale >= LegibleScale) {
            picture.paint(pages.painter(), stage.topLeft(), theme, made);
        } else {
            shown.tree = outline.collapsed([&](int at) { return outline.node(at).step >= made; });
            paintExcerpt(pages.painter(), stage, shown, path, made, options, theme);
        }
        if (options.legend)
            Legend(Ink(shown, format.look), format.look, area.width() - 80, 1).paint(canvas, area.bottomLeft());
        canvas.rightText(area.bottomRight() + QPointF(0, 14), tr("%1 of %2").arg(number).arg(splits.size() + 1),
                         SmallLetters, theme.mutedText);
    }
    return pages.finish();
}

} // namespace espalier
