#include "tests/support/growing.h"
#include "tests/support/suite.h"

#include "core/assess/comparison.h"
#include "core/assess/drift.h"
#include "core/assess/row_sheet.h"
#include "core/assess/segments.h"
#include "core/data/cases.h"
#include "core/fit/stability.h"

#include <QTest>

#include <cmath>

using namespace espalier;
using namespace espalier::engine;

namespace {

// The class follows `a`, and `b` is noise. As a table of counts, or with a row for each case.
Study admissions(bool counted, int firstCount = 300) {
    QString csv = counted ? "a,b,y,w\n" : "a,b,y\n";
    const std::array<int, 12> counts{firstCount, 100, 290, 105, 200, 195, 205, 200, 60, 340, 55, 350};
    for (int cell = 0; cell < int(counts.size()); ++cell) {
        const QString row =
            QStringLiteral("a%1,b%2,%3").arg(cell / 4).arg(cell / 2 % 2).arg(cell % 2 == 0 ? "in" : "out");
        csv += counted ? row + QStringLiteral(",%1\n").arg(counts[cell]) : (row + '\n').repeated(counts[cell]);
    }
    ReadOptions options;
    options.weight = counted ? "w" : "";
    return studyOfText(csv, options);
}

} // namespace

class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void countsGiveTheTreeOfTheirCases() {
        const Work counted = Workbench::fit(admissions(true), Recipe());
        QCOMPARE(counted.tree().leafCount(), 3);
        QCOMPARE(sketch(counted), sketch(Workbench::fit(admissions(false), Recipe())));
    }

    void aShareOfEachCellIsHeldOut() {
        const Sample all = admissions(true).training;
        const Study study = Study::withHoldout(all, 0.3, 1);
        QCOMPARE(study.training.rows->size(), all.rows->size());
        QCOMPARE(withoutCases(*all.rows, *study.validation->rows).weights, study.training.rows->weights);
        COMPARE_NEAR(study.validation->rows->totalWeight() / all.rows->totalWeight(), 0.3, 0.03);
    }

    void countsAreJudgedAsTheirCasesAre() {
        std::vector<std::vector<double>> figures;
        for (const bool counted : {true, false}) {
            Study study = admissions(counted);
            study.validation = study.training;
            const Work work = Workbench::fit(study, Recipe());
            const Work root = Workbench::fit(study, recipeOf("auto max-depth=0"));
            std::vector<double>& own = figures.emplace_back();
            own.push_back(compareScores(root.model, work.model, study.training).margin);
            own.push_back(RowSheet(work.model, study.training).wrongShare());
            for (const Segment& segment : segmentsOf(Outline(work.tree()), study, 0))
                own.insert(own.end(),
                           {segment.heldOut->interval->low, segment.heldOut->interval->high, double(segment.verdict)});
            const Drift drift = driftOf(work.model, admissions(counted, 600).training.data);
            QVERIFY(!drift.shifts.empty());
            own.push_back(std::log(drift.shifts.front().pValue));
            QCOMPARE(stabilityAt(study, work, {}).standings.front().wins, 1);
        }
        QCOMPARE(figures[0].size(), 12);
        QCOMPARE(figures[1].size(), 12);
        for (size_t i = 0; i < figures[0].size(); ++i)
            COMPARE_NEAR(figures[0][i], figures[1][i], 1e-9);
    }

    void aResampledCellVariesAsACountDoes() {
        for (const double count : {30.0, 5000.0}) {
            double sum = 0;
            double squares = 0;
            for (int seed = 0; seed < 2000; ++seed) {
                const double off = resampledCases({{0}, {count}}, seed).totalWeight() - count;
                sum += off / std::sqrt(count);
                squares += off * off / count;
            }
            COMPARE_NEAR(sum / 2000, 0, 0.1);
            COMPARE_NEAR(squares / 2000, 1, 0.1);
        }
    }

    void repeatedCellsAreStillCounts() {
        ReadOptions options;
        options.weight = "w";
        const QString year = "p,A,300\np,B,100\nq,A,90\nq,B,310\nr,A,0\nr,B,200\n";
        const Study twoYears = studyOfText("x,y,w\n" + year + year, options);
        QVERIFY(twoYears.schema().countsCases);
        QCOMPARE(Workbench::fit(twoYears, Recipe()).tree().leafCount(), 3);
    }

    void aSurveyIsNeverTakenForCounts() {
        ReadOptions options;
        options.weight = "w";
        Random random(1);
        for (const uint32_t targets : {2, 4, 50, 100'000}) {
            for (const uint32_t kinds : {2, 5, 20, 50, 100, 200, 400}) {
                QString csv = "x,y,w\n";
                for (int row = 0; row < 200; ++row)
                    csv += QStringLiteral("k%1,%2,%3\n")
                               .arg(random.below(kinds))
                               .arg(random.below(targets))
                               .arg(500 + random.below(900));
                QVERIFY(!studyOfText(csv, options).schema().countsCases);
            }
        }
    }

    // Dealing a survey's weights would put each respondent on both sides.
    void otherWeightsStayWithTheirRows() {
        ReadOptions options;
        options.weight = "w";
        for (const char* rows : {"p,A,900\nq,B,700\nr,A,800\ns,B,650", "p,A,900\np,B,700\np,A,800\np,A,650",
                                 "p,A,1.5\np,B,2\nq,A,3\nq,B,4"})
            QVERIFY(!studyOfText(QStringLiteral("x,y,w\n") + rows, options).schema().countsCases);
        QVERIFY(!admissions(false).schema().countsCases);
    }
};

ESPALIER_TEST(CasesTest)
#include "cases_test.moc"
