#include "app/named_files.h"
#include "app/reading_options.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/read_table.h"

#include <QJsonArray>

namespace espalier {
namespace {

void inspect(const Arguments& arguments) {
    const ReadOptions options = readOptionsFrom(arguments, {.target = arguments.value("--target")});
    const ReadResult read = readTable(tableToRead(arguments.value("TABLE")), options, terminalWatch());
    QJsonArray columns;
    std::vector<QStringList> lines{{tr("Column"), tr("Type"), tr("Missing"), tr("Distinct"), tr("Values")}};
    for (const ColumnPtr& column : read.table.columns) {
        const Field& field = column->field();
        const auto missing = double(column->missingCount());
        const auto distinct = double(column->codeCount());
        columns << QJsonObject{
            {"name", field.name}, {"type", typeKey(field.type)}, {"missing", missing}, {"distinct", distinct}};
        lines.push_back(
            {field.name, typeKey(field.type), groupedText(missing), groupedText(distinct), valuesText(*column)});
    }
    const auto rows = double(read.table.rowCount());
    if (arguments.has("--json")) {
        printJson({{"rows", rows},
                   {"columns", columns},
                   {"notes", QJsonArray::fromStringList(read.notes)},
                   {"seconds", QJsonObject{{"read", read.readSeconds}, {"prepare", read.prepareSeconds}}}});
        return;
    }
    print(rowsText(rows) + "\n\n" + columnsText(lines, "llrrl"));
    printNotes(read.notes);
}

} // namespace

Command inspectCommand() {
    return {"inspect", tr("Show how a table is read: columns, types, missing values, notes"),
            Options{{"TABLE", {}, tr("The table"), Option::Use::Required},
                    {"--target", "COL", tr("The column to predict, if it is known")},
                    jsonOption()} +
                readingOptions(),
            inspect};
}

} // namespace espalier
