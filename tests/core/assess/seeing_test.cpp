#include "core/assess/partition.h"
#include "core/assess/row_sheet.h"
#include "core/fit/workbench.h"
#include "core/io/project.h"
#include "core/io/read_table.h"
#include "tests/support/suite.h"

#include <QTest>

#include <numeric>

namespace espalier {

class SeeingTest : public QObject {
    Q_OBJECT

    static Study studyOf(const QString& name, const QString& target) {
        Source source{testing::dataFile(name + "-train.csv")};
        source.options.target = target;
        source.validationTable = testing::dataFile(name + "-test.csv");
        return loadStudy(source).study;
    }

    static bool covers(const Region& region, double x, double y) {
        return x > region.x.low && x <= region.x.high && y > region.y.low && y <= region.y.high;
    }

    static Recipe unpruned() { return Recipe().with("prune", "none").with("max-leaves", "25"); }

private slots:
    void wilsonsIntervalIsAsPublished() {
        // Newcombe 1998, Statistics in Medicine 17: 81 of 263, and 0 of 20.
        QVERIFY(std::abs(shareInterval(81.0 / 263, 263).low - 0.2553) < 1e-4);
        QVERIFY(std::abs(shareInterval(81.0 / 263, 263).high - 0.3662) < 1e-4);
        QVERIFY(std::abs(shareInterval(0, 20).high - 0.1611) < 1e-4);
    }

    void onlyALeafThatFallsBackIsFlagged() {
        const auto table = [](const std::vector<std::pair<QString, int>>& lines) {
            QString text = "x,y\n";
            for (const auto& [line, times] : lines)
                text += (line + '\n').repeated(times);
            return readText(text).table;
        };
        const auto seen = Dataset::forLearning(
            table({{"a,bad", 40}, {"a,ok", 10}, {"b,bad", 30}, {"b,ok", 20}, {"c,ok", 200}, {"d,bad", 9}}), "y");
        const auto held =
            Dataset::match(table({{"a,bad", 10}, {"a,ok", 30}, {"b,bad", 40}, {"c,ok", 99}, {"c,bad", 1}, {"d,ok", 2}}),
                           seen->schema, {}, true);
        const Study study{Sample::usable(seen), Sample::usable(held.data)};
        const Outline outline(Workbench::fit(study, Recipe("id3")).tree());
        const std::vector<Segment> found = segmentsOf(outline, study, classOfInterest(outline.node(0).stats));
        using enum Segment::Verdict;
        QVERIFY(std::ranges::equal(found, std::array{Fades, Holds, Holds, TooFew}, {}, &Segment::verdict));
        QCOMPARE(found[0].rate, 0.8);
        QCOMPARE(*found[0].lift, 0.8 / (79.0 / 309));
        QCOMPARE(found[0].heldOut->rate, 0.25);
    }

    void theCurvesAgreeWithTheFigures() {
        const Study study = studyOf("credit", "Status");
        const Model model = Workbench::fit(study, unpruned()).model;
        const Metrics metrics = evaluate(model, *study.validation);
        const ClassMetrics& bad = metrics.classes[0];
        const Points roc = rocCurve(bad);
        double area = 0;
        for (size_t i = 1; i < roc.size(); ++i)
            area += (roc[i].x - roc[i - 1].x) * (roc[i].y + roc[i - 1].y) / 2;
        QCOMPARE(area, *bad.auc);
        QCOMPARE(gainsCurve(bad).back(), (Point{1, 1}));
        QCOMPARE(liftCurve(bad).back().y, 1.0);
        const ClassMetrics::Step& top = bad.steps.front();
        QCOMPARE(liftCurve(bad).front().y,
                 top.positive / (top.positive + top.negative) / (bad.weight / metrics.weight));
        // On its own rows a tree is calibrated by construction.
        const Points calibration = calibrationCurve(evaluate(model, study.training).classes[0]);
        QVERIFY(calibration.size() > 4);
        for (const Point& point : calibration)
            QVERIFY(std::abs(point.x - point.y) < 0.02);
        const std::vector<double> sources = sourcesOfCell(model, *study.validation, 0, 1);
        QCOMPARE(std::accumulate(sources.begin(), sources.end(), 0.0), metrics.confusion[0][1]);
    }

    void eachRowLiesInARegionOfItsLeaf() {
        const Study study = studyOf("credit", "Status");
        const Model model = Workbench::fit(study, unpruned()).model;
        const Outline outline(model.tree());
        const Dataset& data = *study.training.data;
        const Rows rows = thinned(*study.training.rows, 300);
        QCOMPARE(rows.size(), 300);
        const Predictions predicted = predict(model, data, rows.ids);
        for (const char* up : {"Seniority", "Job", "Home"}) {
            const int x = study.schema().requireAttribute("Income");
            const int y = study.schema().requireAttribute(up);
            const std::vector<Region> regions = regionsOf(study.schema(), outline, x, y);
            for (size_t i = 0; i < rows.size(); ++i) {
                const Point at{data.attributes[x]->value(rows.ids[i]), data.attributes[y]->value(rows.ids[i])};
                if (std::isnan(at.x + at.y))
                    continue;
                double shares = 0;
                bool found = false;
                for (const Region& region : regions) {
                    if (outline.node(region.index).isLeaf() && covers(region, at.x, at.y)) {
                        shares += region.share;
                        found = found || region.index == predicted.leaves[i];
                    }
                }
                QVERIFY(found);
                QCOMPARE(shares, 1.0);
            }
        }
    }

    void theSheetCountsErrorsAndSortsMissingValuesLast() {
        const Study study = studyOf("credit", "Status");
        const Model model = Workbench::fit(study, unpruned()).model;
        const RowSheet sheet(model, *study.validation);
        const Metrics metrics = evaluate(model, *study.validation);
        QCOMPARE(sheet.wrongCount(), metrics.confusion[0][1] + metrics.confusion[1][0]);
        QCOMPARE(sheet.errorsOnly().rowCount(), sheet.wrongCount());
        const int income = RowSheet::ErrorColumn + 1 + study.schema().requireAttribute("Income");
        for (const bool descending : {false, true}) {
            const RowSheet sorted = sheet.sortedBy(income, descending);
            QCOMPARE(sorted.cell(0, income).toDouble() > sorted.cell(500, income).toDouble(), descending);
            QCOMPARE(sorted.cell(sorted.rowCount() - 1, income), "");
        }
    }
};

ESPALIER_TEST(SeeingTest)

} // namespace espalier

#include "seeing_test.moc"
