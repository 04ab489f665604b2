#include "ui/teaching/handouts.h"

#include "core/base/error.h"
#include "core/explain/exercise.h"
#include "core/explain/race.h"
#include "ui/teaching/blackboard.h"
#include "ui/teaching/handout_pages.h"
#include "ui/teaching/slides.h"
#include "ui/teaching/step_picture.h"

namespace espalier {
namespace {

constexpr int MostLeavesInKey = 16;

QByteArray worksheetBytes(const Work& work, const Study& study, bool withAnswers, const PictureOptions& options,
                          const Watch& watch) {
    const Replay replay(study, work, watch);
    const QString subject =
        options.title.isEmpty() ? tr("A tree for %1").arg(work.schema().target.name) : options.title;
    const QString title = (withAnswers ? tr("%1: answer key") : tr("%1: worksheet")).arg(subject);
    HandoutPages pages(pageSize(options.page == Page::Letter ? Page::Letter : Page::A4), 760, title);
    const QRectF area = pages.area(60);
    const Theme& theme = Theme::light();
    PainterCanvas canvas(pages.painter());
    QPointF corner;
    const auto turn = [&] {
        const QString number = QString::number(pages.turn());
        canvas.rightText(area.bottomRight() + QPointF(0, 30), number, SmallLetters, theme.mutedText);
        corner = area.topLeft();
    };
    turn();
    corner.setY(canvas.lines(corner, wrappedOrElided(title, {22, true}, area.width(), 2), {22, true}, theme.text) + 8);

    Explanation text = worksheet(study, replay, withAnswers, watch);
    const Tree finished = replay.treeAt(replay.size() - 1);
    const bool drawsTree = finished.leafCount() <= MostLeavesInKey;
    const QSizeF treeRoom(area.width(), 340);
    if (drawsTree)
        text.passages.push_back(
            {Passage::Kind::Title, withAnswers ? tr("The finished tree") : tr("Draw the finished tree")});
    std::vector<Blackboard::Strip> strips = Blackboard(text, area.width(), 13).strips();
    if (drawsTree)
        strips.push_back({{}, treeRoom.height()});
    for (auto first = strips.begin(); first != strips.end();) {
        const auto end =
            std::find_if(first, strips.end() - 1, [](const auto& strip) { return !strip.keepsWithNext; }) + 1;
        double height = 0;
        std::for_each(first, end, [&](const auto& strip) { height += strip.height; });
        if (corner.y() + height > area.bottom())
            turn();
        for (; first != end; corner.ry() += first++->height)
            first->paint(canvas, corner, theme);
    }
    if (drawsTree && withAnswers) {
        const Scene scene{work.model.schema, withStepsInTurn(finished)};
        StepPicture(scene, StepFormat::of({scene}, treeRoom, options))
            .paint(pages.painter(), corner - QPointF(0, treeRoom.height()), theme, INT32_MAX - 1);
    }
    return pages.finish();
}

} // namespace

QByteArray handoutBytes(Handout handout, const Work& work, const std::optional<Study>& study,
                        const PictureOptions& options, const Watch& watch) {
    if (handout == Handout::Slides)
        return slideBytes(work, study, options, watch);
    if (!study)
        throw Error(tr("A worksheet needs the table’s rows."));
    return worksheetBytes(work, *study, handout == Handout::AnswerKey, options, watch);
}

ExportFormat handoutFormat(Handout handout, const PictureOptions& options,
                           const std::function<void(const QString&)>& tell) {
    return {"pdf", tr("PDF document"), [=](const Project& project, const Watch& watch) {
                std::optional<Study> study;
                try {
                    study = loadStudy(project, watch).study;
                } catch (const Error& error) {
                    if (handout != Handout::Slides)
                        throw;
                    tell(tr("The slides have no rankings. %1").arg(error.message()));
                }
                return handoutBytes(handout, project.work, study, options, watch);
            }};
}

} // namespace espalier
