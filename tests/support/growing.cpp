#include "tests/support/growing.h"

#include "core/base/numbers.h"
#include "core/io/read_table.h"
#include "core/tree/wording.h"
#include "tests/support/suite.h"

#include <cmath>

namespace espalier::engine {
namespace {

Study studyOf(const Table& table, const ReadOptions& options) {
    return {Sample::usable(Dataset::forLearning(table, options.target, options.weight))};
}

ColumnPtr levelColumn(const QString& name, ColumnType type, int levelCount, const std::vector<double>& values) {
    Field field{name, type};
    for (int level = 0; level < levelCount; ++level)
        field.levels << QStringLiteral("v%1").arg(level, 4, 10, QChar('0'));
    Buffer<Code> codes;
    for (const double value : values)
        codes.push_back(std::isnan(value) ? MissingCode : Code(value));
    return Column::fromLevels(field, codes);
}

} // namespace

Study studyOfText(const QString& csv, ReadOptions options) {
    options.target = options.target.isEmpty() ? "y" : options.target;
    return studyOf(readText(csv, options).table, options);
}

Study studyOfPairs(const QString& pairs) {
    return studyOfText("x,y\n" + QString(pairs).remove('?').replace(':', ',').replace(' ', '\n'));
}

Study studyOfFile(const QString& name, const QString& target, ReadOptions options) {
    options.target = target;
    return studyOf(readTable(testing::dataFile(name), options).table, options);
}

Sample sampleOfFile(const QString& name, const SchemaPtr& schema) {
    const Table table = readTable(testing::dataFile(name), ReadOptions().forSchema(*schema)).table;
    return Sample::usable(Dataset::match(table, schema, {}, true).data);
}

Recipe recipeOf(const QString& words) {
    QStringList parts = words.split(' ', Qt::SkipEmptyParts);
    Recipe recipe(parts.takeFirst());
    for (const QString& part : parts)
        recipe = recipe.with(part.section('=', 0, 0), part.section('=', 1));
    return recipe;
}

Candidate candidateFor(const Ranking& ranking, const Schema& schema, const QString& attribute) {
    return *std::ranges::find(ranking.candidates, schema.requireAttribute(attribute), &Candidate::attribute);
}

Ranking rootRanking(const Study& study, const Recipe& recipe, const Guidance& guidance) {
    return Inspector(study, Workbench::start(study, recipe, guidance), {}).ranking();
}

QString sketch(const Work& work, bool inFull) {
    const Outline outline(work.tree());
    QString text;
    for (int index = 0; index < outline.size(); ++index) {
        const Node& node = outline.node(index);
        text += outline[index].branch > 0 ? ", " : "";
        if (inFull)
            text +=
                QStringLiteral("[%1 %2 %3]").arg(roundedText(node.stats.weight, 8), stopKey(node.stop)).arg(node.step);
        if (!node.isLeaf()) {
            text += '(' + conditionText(work.schema(), node.split->test, 0) + ": ";
            continue;
        }
        text += work.schema().isRegression() ? roundedText(node.value, 6) : predictionText(work.schema(), node);
        text += QString(outline[index].depth - (index + 1 < outline.size() ? outline[index + 1].depth : 0), ')');
    }
    return text;
}

QString distanceFault(double actual, double expected, double tolerance) {
    return std::abs(actual - expected) <= tolerance ? QString() : exactText(actual) + " is not " + exactText(expected);
}

Study randomStudy(Random& random, const RandomTable& shape) {
    std::array<std::vector<double>, 8> cells;
    for (int row = 0; row < shape.rows; ++row) {
        const std::array<double, 6> x{
            random.uniform(),        std::floor(random.uniform() * 400) - 200, double(random.below(5)),
            double(random.below(6)), double(random.below(shape.levels)),       double(random.below(3))};
        const double signal =
            2 * x[0] + (x[1] > 30 ? 1 : 0) + 0.3 * x[3] + std::fmod(x[4] * 7, 3) / 2 + 2 * random.uniform();
        for (size_t column = 0; column < x.size(); ++column)
            cells[column].push_back(column != 1 && random.uniform() < shape.missing ? NotANumber : x[column]);
        cells[6].push_back(shape.classes == 0 ? std::round(signal * 1e4)
                                              : std::fmod(std::floor(signal * shape.classes / 5), shape.classes));
        cells[7].push_back(shape.weighted ? 1 + 0.25 * random.below(8) : 1);
    }
    const Table table{{Column::fromNumbers({"fine"}, cells[0]), Column::fromNumbers({"whole"}, cells[1]),
                       Column::fromNumbers({"coarse"}, cells[2]),
                       levelColumn("grade", ColumnType::Ordinal, 6, cells[3]),
                       levelColumn("kind", ColumnType::Nominal, shape.levels, cells[4]),
                       levelColumn("noise", ColumnType::Nominal, 3, cells[5]),
                       shape.classes == 0 ? Column::fromNumbers({"y"}, cells[6])
                                          : levelColumn("y", ColumnType::Nominal, shape.classes, cells[6])}};
    Table weighted = table;
    weighted.columns.push_back(Column::fromNumbers({"w"}, cells[7]));
    return {
        Sample::usable(shape.weighted ? Dataset::forLearning(weighted, "y", "w") : Dataset::forLearning(table, "y"))};
}

} // namespace espalier::engine
