#include "core/assess/drift.h"

#include "app/learning_options.h"
#include "app/named_files.h"
#include "app/reading_options.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/json_writer.h"
#include "core/io/new_rows.h"
#include "core/tree/conditions.h"

namespace espalier {
namespace {

void printShiftsAsJson(const Schema& schema, const Drift& drift) {
    JsonWriter out;
    out.beginObject().field("rows", drift.stats.front().rows).key("shifts").beginArray();
    for (const Shift& shift : drift.shifts) {
        out.newLine().beginObject().field("path", pathText(shift.path));
        out.field("kind", std::array{"share", "rate", "mean"}[int(shift.kind)]);
        if (shift.label >= 0)
            out.field("class", schema.target.levels[shift.label]);
        out.field("before", shift.before).field("after", shift.after).field("p", shift.pValue).endObject();
    }
    printBytes(out.endArray().endObject().bytes() + '\n');
}

void showDrift(const Arguments& arguments) {
    const Project project = openProject(arguments.value("PROJECT"));
    const Model& model = project.work.model;
    const Schema& schema = *model.schema;
    const Watch watch = terminalWatch();
    const ScoringTable table =
        readForDrift(tableToRead(arguments.value("TABLE")),
                     readOptionsFrom(arguments, project.source.options.forSchema(schema)), model, watch);
    printNotes(table.notes);
    const Drift drift = driftOf(model, table.data, watch);
    if (arguments.has("--json"))
        return printShiftsAsJson(schema, drift);
    if (drift.shifts.empty())
        return print(tr("No leaf has moved beyond chance in %1.").arg(rowsText(drift.stats.front().rows)) + '\n');
    std::vector<QStringList> lines{{tr("Leaf"), tr("What moved"), tr("Adjusted p"), tr("Rows with")}};
    for (const Shift& shift : drift.shifts)
        lines.push_back({pathText(shift.path), shiftText(schema, shift), QString::number(shift.pValue, 'g', 2),
                         conditionsText(schema, conditionsAt(schema, model.tree(), shift.path), {3})});
    print(columnsText(lines, "llrl"));
}

} // namespace

Command driftCommand() {
    return {"drift", tr("List the leaves where a table differs from the training rows beyond chance"),
            Options{projectWord(),
                    {"TABLE", {}, tr("The rows to lay over the tree"), Option::Use::Required},
                    jsonOption()} +
                readingOptions(),
            showDrift};
}

} // namespace espalier
