#include "tests/bench/bench.h"

#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace espalier {
namespace {

std::vector<double> normals(size_t count, uint64_t seed) {
    Random random(seed);
    std::vector<double> values(count);
    for (double& value : values) {
        const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
        value = radius * std::cos(2 * std::numbers::pi * random.uniform());
    }
    return values;
}

// Slices of a normal distribution, named out of order.
ColumnPtr categoriesOf(const QString& name, const std::vector<double>& values, int count) {
    Field field{name, ColumnType::Nominal};
    for (int level = 0; level < count; ++level)
        field.levels << QStringLiteral("c%1").arg(level, 4, 10, QChar('0'));
    Buffer<Code> codes(values.size());
    std::ranges::transform(values, codes.begin(), [&](double value) {
        return std::isnan(value) ? MissingCode
                                 : Code(0.5 * std::erfc(-value / std::numbers::sqrt2) * count) * 7919 % count;
    });
    return Column::fromLevels(field, std::move(codes));
}

ColumnPtr attributeOf(const BenchShape& shape, int index, std::vector<double> values) {
    Random random(1000 + index);
    const QString name = QStringLiteral("x%1").arg(index, 2, 10, QChar('0'));
    for (const double missing = shape.mixed && index % 4 == 2 ? std::max(0.05, shape.missing) : shape.missing;
         double& value : values)
        value = random.uniform() < missing ? NotANumber : value;
    if (shape.mixed && index % 3 == 2)
        return categoriesOf(name, values, std::array{12, 3, 25, 5, 8, shape.categories}[index / 3 % 6]);
    for (double& value : values) {
        const double bent = index % 4 == 1   ? 1000 * std::exp(2 * value)
                            : index % 4 == 2 ? 300 * std::sinh(2 * value)
                                             : 100 * value;
        value = std::isnan(value)               ? value
                : shape.mixed && index % 3 == 0 ? std::round(value * (2 + index))
                                                : roundToDigits(bent, 6);
    }
    return Column::fromNumbers({name}, std::move(values));
}

} // namespace

Table benchTable(const BenchShape& shape) {
    std::vector<std::vector<double>> z(8);
    parallelFor(z.size(), [&](size_t index) { z[index] = normals(shape.rows, index + 1); });
    if (shape.sorted)
        std::ranges::sort(z[0]);
    Table table{std::vector<ColumnPtr>(shape.columns)};
    parallelFor(shape.columns, [&](size_t index) {
        std::vector<double> values = index < z.size() ? z[index] : normals(shape.rows, index + 1);
        for (size_t row = 0; index % 20 >= 8 && index % 20 < 13 && row < shape.rows; ++row)
            values[row] = 0.8 * z[index % 20 - 8][row] + 0.6 * values[row];
        table.columns[index] = attributeOf(shape, int(index), std::move(values));
    });
    std::vector<double> target = normals(shape.rows, 0);
    for (size_t row = 0; !shape.noise && row < shape.rows; ++row)
        target[row] = (0.9 * target[row] + std::tanh(z[0][row]) + 0.7 * z[1][row] * z[2][row] +
                       std::sin(2 * z[3][row]) + 0.4 * (z[4][row] * z[4][row] - 1) + (z[5][row] > 0.4 ? 0.6 : -0.3) +
                       0.4 * z[6][row] - 0.5 * std::abs(z[7][row]) + 0.4) /
                      1.7;
    if (shape.classes == 0)
        std::ranges::transform(target, target.begin(), [](double value) { return roundToDigits(50 + 15 * value, 6); });
    table.columns.push_back(shape.classes == 0 ? Column::fromNumbers({"y"}, target)
                                               : categoriesOf("y", target, shape.classes));
    if (shape.weighted) {
        std::vector<double> weights = normals(shape.rows, 99);
        std::ranges::transform(weights, weights.begin(), [](double value) { return 1 + std::abs(value); });
        table.columns.push_back(Column::fromNumbers({"w"}, weights));
    }
    return table;
}

Study benchStudy(const BenchShape& shape) {
    return {Sample::usable(Dataset::forLearning(benchTable(shape), "y", shape.weighted ? "w" : ""))};
}

} // namespace espalier
