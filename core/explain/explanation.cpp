#include "core/explain/explanation.h"

namespace espalier {
namespace {

QString tableText(const std::vector<QStringList>& rows) {
    std::vector<qsizetype> widths(rows.front().size());
    for (const QStringList& row : rows)
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].simplified().size());
    QString text;
    for (const QStringList& row : rows) {
        text += "  " + row.front().simplified().leftJustified(widths.front());
        for (qsizetype column = 1; column < row.size(); ++column)
            text += row[column].simplified().rightJustified(widths[column] + 2);
        text += '\n';
    }
    return text;
}

} // namespace

double Explanation::work(const QString& label, const QString& formula, double value) {
    show(label, formula + " = " + workedNumber(value));
    return result = value;
}

void Explanation::append(const Explanation& more) {
    passages.insert(passages.end(), more.passages.begin(), more.passages.end());
}

QString explanationText(const Explanation& explanation) {
    QString text;
    for (const Passage& passage : explanation.passages) {
        if (passage.kind == Passage::Kind::Title || passage.kind == Passage::Kind::Heading)
            text += (text.isEmpty() ? "" : "\n") + passage.text.simplified() + '\n';
        else if (passage.kind == Passage::Kind::Table)
            text += tableText(passage.rows);
        else
            text += "  " + passage.text.simplified() + '\n';
        if (!passage.formula.isEmpty())
            text += "    " + formulaText(passage.formula) + '\n';
    }
    return text;
}

} // namespace espalier
