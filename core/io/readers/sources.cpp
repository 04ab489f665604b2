#include "core/io/readers/sources.h"

namespace espalier::readers {

QString chosenSheet(const Reading& reading) {
    const QStringList& sheets = reading.result.sheets;
    const QString& wanted = reading.options.file.sheet;
    if (wanted.isEmpty())
        return sheets.contains(reading.firstFile().sheet) ? reading.firstFile().sheet : QString();
    const int named = findName(sheets, wanted);
    QString sheet = sheets.value(named >= 0 ? named : wanted.toInt() - 1);
    if (sheet.isEmpty())
        throw Error(tr("There is no sheet or table %1; the file has %2.").arg(cited(wanted), cited(sheets)) +
                    didYouMean(wanted, sheets));
    return sheet;
}

void noteOtherSheets(Reading& reading) {
    QStringList others = reading.result.sheets;
    others.removeAll(reading.result.found.sheet);
    if (others.isEmpty())
        return;
    std::vector<ReadAnswer> answers;
    for (const QString& name : others.mid(0, 2))
        answers.push_back({tr("Read %1").arg(cited(name)), optionText("--sheet", name),
                           [name](ReadOptions& options) { options.file = {.sheet = name}; }});
    reading.note(tr("%1 was read. The file also has %2.").arg(cited(reading.result.found.sheet), cited(others)),
                 answers);
}

} // namespace espalier::readers
