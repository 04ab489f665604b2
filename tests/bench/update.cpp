// Adding 10 rows to an open nominal table of 100,000, against growing its tree again.
#include "tests/bench/bench.h"

#include "core/fit/update.h"

#include "core/base/random.h"
#include "core/data/append.h"
#include "core/fit/workbench.h"

#include <QElapsedTimer>
#include <QTextStream>

#include <algorithm>

namespace espalier {
namespace {

// Twenty columns of 2 to 6 categories. Eight of them bear on the class, each less than the one before, under noise.
Table nominalTable(size_t rowCount, Random& random) {
    Table table;
    std::vector<double> leaning(rowCount);
    for (uint32_t attribute = 0; attribute < 20; ++attribute) {
        const uint32_t levelCount = 2 + attribute % 5;
        Buffer<Code> codes(rowCount);
        for (size_t row = 0; row < rowCount; ++row) {
            codes[row] = random.below(levelCount);
            leaning[row] += attribute < 8 ? (codes[row] / (levelCount - 1.0) - 0.5) * std::pow(0.85, attribute) : 0;
        }
        const QStringList levels = QStringList{"a", "b", "c", "d", "e", "f"}.first(levelCount);
        table.columns.push_back(
            Column::fromLevels({'n' + QString::number(attribute), ColumnType::Nominal, levels}, std::move(codes)));
    }
    Buffer<Code> classes(rowCount);
    for (size_t row = 0; row < rowCount; ++row)
        classes[row] = leaning[row] + 2 * (random.uniform() - 0.5) > 0 ? 1 : 0;
    table.columns.push_back(Column::fromLevels({"y", ColumnType::Nominal, {"no", "yes"}}, std::move(classes)));
    return table;
}

void timeUpdates(const char* name, const Recipe& recipe) {
    constexpr size_t Rounds = 21;
    constexpr size_t Portion = 10;
    Random random(1);
    Study study{Sample::usable(Dataset::forLearning(nominalTable(100'000, random), "y"))};
    const Table later = nominalTable(Rounds * Portion, random);
    Work work = Workbench::fit(study, recipe);
    Updater updater;
    std::array<std::vector<double>, 3> times;
    for (size_t round = 0; round < Rounds; ++round) {
        QElapsedTimer clock;
        clock.start();
        const auto lap = [&](int part) {
            times[part].push_back(double(clock.nsecsElapsed()) * 1e-6);
            clock.start();
        };
        const Study next{
            Sample::usable(appended(*study.training.data, later, {round * Portion, (round + 1) * Portion}))};
        lap(0);
        const Work updated = updater.update(work, study, next).work;
        lap(1);
        const Work regrown = Workbench(next, work).regrow();
        lap(2);
        work = updated;
        study = next;
    }
    const auto median = [&](int part) {
        std::ranges::sort(times[part]);
        return times[part][Rounds / 2];
    };
    QTextStream out(stdout);
    out.setRealNumberPrecision(3);
    out << name << ", " << work.grown.leafCount() << " leaves: append " << median(0) << " ms, update " << median(1)
        << " ms, regrow " << median(2) << " ms; " << median(2) / (median(0) + median(1)) << " times faster\n";
}

} // namespace

void benchUpdate() {
    timeUpdates("id3, depth 8", Recipe("id3").with("max-depth", "8"));
    timeUpdates("auto, depth 8, unpruned",
                Recipe().with("max-depth", "8").with("max-leaves", "none").with("prune", "none"));
}

} // namespace espalier
