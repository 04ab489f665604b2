#include "app/picture_options.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "ui/pictures/picture_export.h"
#include "ui/pictures/report.h"
#include "ui/teaching/handouts.h"

namespace espalier {
namespace {

void readShown(const QString& list, Look& look) {
    const QStringList names{"bar", "rows", "share", "counts"};
    const QStringList chosen = list == "none" ? QStringList() : list.split(',');
    for (const QString& name : chosen)
        if (!names.contains(name))
            throw UsageError(tr("--show takes some of %1, or none; not “%2”.").arg(names.join(", "), name) +
                             didYouMean(name, names));
    look.bar = chosen.contains("bar");
    look.rows = chosen.contains("rows");
    look.share = chosen.contains("share");
    look.counts = chosen.contains("counts");
}

// In the order of Handout.
Options handoutOptions() {
    return inGroup(tr("Teaching, as PDF"),
                   {{"--steps", {}, tr("Slides: a page for the root, and one for each split with its ranking")},
                    {"--worksheet", {}, tr("Questions on how the tree is grown and pruned")},
                    {"--answer-key", {}, tr("The worksheet's answers, worked out")}});
}

std::optional<Handout> chosenHandout(const Arguments& arguments) {
    Options others = handoutOptions();
    const auto given = std::ranges::find_if(others, [&](const Option& each) { return arguments.has(each.name); });
    if (given == others.end())
        return std::nullopt;
    const auto handout = Handout(given - others.begin());
    const QString name = given->name;
    if (!arguments.value("OUTPUT").endsWith(".pdf", Qt::CaseInsensitive))
        throw UsageError(tr("%1 makes a .pdf file.").arg(name));
    others.erase(given);
    others.push_back({"--node"});
    if (handout != Handout::Slides)
        others.push_back({"--depth"});
    arguments.refuse(others, tr("does not go with %1.").arg(name));
    return handout;
}

PictureOptions readPictureOptions(const Arguments& arguments) {
    PictureOptions options;
    options.page = Page(arguments.choice("--page", {"fit", "a4", "letter", "slide", "column", "wide", "poster"}));
    if (arguments.has("--direction"))
        options.direction = Direction(arguments.choice("--direction", {"down", "right"}));
    if (arguments.has("--style"))
        options.style = Style(arguments.choice("--style", {"cards", "compact", "plots", "indented"}));
    if (arguments.has("--show"))
        readShown(arguments.value("--show"), options.look);
    options.look.greyscale = arguments.has("--greyscale");
    options.look.analystMarks = !arguments.has("--no-marks");
    options.depth = arguments.integer("--depth", 0);
    options.title = arguments.value("--title");
    options.legend = !arguments.has("--no-legend");
    options.dpi = arguments.integer("--dpi", LeastDpi, MostDpi).value_or(options.dpi);
    return options;
}

// An option that would be ignored is refused: --no-marks, say, must not seem to keep notes out of a report.
Options optionsIdleIn(const QString& extension) {
    const QStringList inReport{"--style", "--show", "--greyscale", "--title"};
    Options idle = pictureOptions();
    std::erase_if(idle, [&](const Option& option) {
        return extension == "html" ? inReport.contains(option.name) : extension == "png" || option.name != "--dpi";
    });
    return idle;
}

std::optional<Study> studyForReport(const Project& project, const Watch& watch) {
    try {
        return loadStudy(project, watch).study;
    } catch (const Error& error) {
        printNotes({error.message() + ' ' + tr("The report has no evaluation.")});
        return std::nullopt;
    }
}

} // namespace

Options pictureOptions() {
    return inGroup(
               tr("Pictures"),
               {{"--page", "SIZE", tr("fit (as large as the tree needs), a4, letter, slide, column, wide or poster")},
                {"--direction", "down|right", tr("Otherwise whichever fits the page better")},
                {"--depth", "N", tr("Fold what lies more than N levels below the top")},
                {"--node", "PATH", tr("Draw only this node's subtree")},
                {"--style", "NAME", tr("cards, compact, indented or plots; otherwise the first of three that fits")},
                {"--show", "bar,rows,share,counts", tr("What the nodes show, or none; otherwise the first three")},
                {"--greyscale", {}, tr("Greys and patterns, for print")},
                {"--title", "TEXT", tr("A title above the tree")},
                {"--no-legend", {}, tr("Leave out the legend")},
                {"--no-marks", {}, tr("Leave out the analyst's marks and notes")},
                {"--dpi", "N", tr("The resolution of a PNG; otherwise 200")}}) +
           handoutOptions();
}

ExportFormats pictureFormats(const Arguments& arguments) {
    const PictureOptions options = readPictureOptions(arguments);
    const Scene view{.top = parsePath(arguments.value("--node", "/"))};
    ExportFormats formats = pictureFormats(view, options, [](const QString& summary) { printNotes({summary}); });
    formats.push_back(reportFormat(options, studyForReport));
    if (const std::optional<Handout> handout = chosenHandout(arguments))
        *std::ranges::find(formats, "pdf", &ExportFormat::extension) =
            handoutFormat(*handout, options, [](const QString& note) { printNotes({note}); });
    for (ExportFormat& format : formats)
        format.contents = [arguments, format](const Project& project, const Watch& watch) {
            arguments.refuse(optionsIdleIn(format.extension), tr("does not apply to .%1 files.").arg(format.extension));
            return format.contents(project, watch);
        };
    return formats;
}

} // namespace espalier
