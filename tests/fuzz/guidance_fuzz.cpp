#include "core/base/error.h"
#include "core/grow/rule_syntax.h"

// Each line is a rule: a digit for its kind, and then its text.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace espalier;
    static const Schema schema{{{"x"},
                                {"x@0"},
                                {"x,x"},
                                {"k", ColumnType::Nominal, {"?", "a", "a,b", "b|"}},
                                {"k=", ColumnType::Nominal, {}},
                                {"o", ColumnType::Ordinal, {"l", "m", "h"}},
                                {"d", ColumnType::Date}},
                               {"y", ColumnType::Nominal, {"A", "=B"}}};
    constexpr int KindCount = int(Rule::Kind::Leaf) + 1;
    const QString text = QString::fromUtf8(reinterpret_cast<const char*>(data), qsizetype(size));
    Guidance guidance;
    for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
        try {
            guidance = guidance.with(parseRule(Rule::Kind(line[0].unicode() % KindCount), line.mid(1), schema), schema);
        } catch (const Error&) {
            continue;
        }
        ruleText(guidance.rules().back(), schema);
    }
    return 0;
}
