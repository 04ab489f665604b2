#include "core/io/readers/reading.h"

#include "core/base/numbers.h"

#include <QRegularExpression>

namespace espalier::readers {

QString Reading::place(size_t line) const {
    const bool hasLines = result.format == TableFormat::Text || result.format == TableFormat::Arff;
    return (hasLines ? tr("line %1") : tr("row %1")).arg(line);
}

QString cited(const QString& text) {
    constexpr int Longest = 60;
    return tr("“%1”").arg((text.size() > Longest ? text.left(Longest) + u'…' : text).simplified());
}

QString cited(const QStringList& texts) {
    constexpr int Shown = 4;
    QStringList first;
    for (const QString& text : texts.mid(0, Shown))
        first << cited(text);
    const QString list = first.join(u", ");
    return texts.size() > Shown ? tr("%1 and %2 more").arg(list, QString::number(texts.size() - Shown)) : list;
}

QString optionText(const QString& option, const QString& value) {
    static const QRegularExpression plain(R"(\A[\w.,=/+-]+\z)");
    if (plain.match(value).hasMatch())
        return option + ' ' + value;
    return option + " '" + QString(value).replace('\'', R"('\'')") + '\'';
}

Error overLimit(const QString& what, size_t limit) {
    return Error(tr("The limit is %1 %2, and this table goes past it.").arg(groupedText(double(limit)), what));
}

} // namespace espalier::readers
