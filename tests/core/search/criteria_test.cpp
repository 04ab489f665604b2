#include "tests/support/growing.h"
#include "tests/support/suite.h"

#include "core/base/numbers.h"
#include "core/search/criteria.h"

#include <QTest>

#include <cmath>

using namespace espalier;
using namespace espalier::engine;

class CriteriaTest : public QObject {
    Q_OBJECT

private slots:
    void weatherAtTheRoot() {
        const Study study = studyOfFile("weather.csv", "play");
        const QStringList names{"outlook", "temperature", "humidity", "windy"};
        Guidance costs;
        for (int attribute = 0; const double cost : {10, 1, 2, 1})
            costs = costs.with({.kind = Rule::Kind::Cost, .attribute = attribute++, .amount = cost}, study.schema());
        const auto expect = [&](const QString& settings, const std::array<double, 4>& scores,
                                const Guidance& guidance = {}) {
            const Ranking ranking = rootRanking(study, recipeOf("id3 " + settings), guidance);
            for (int attribute = 0; attribute < 4; ++attribute)
                COMPARE_NEAR(candidateFor(ranking, study.schema(), names[attribute]).score, scores[attribute], 1e-6);
            QCOMPARE(ranking.candidates[ranking.winner].attribute,
                     int(std::ranges::max_element(scores) - scores.begin()));
        };
        expect("criterion=gain", {0.246750, 0.029223, 0.151836, 0.048127});
        expect("criterion=gain-ratio", {0.156428, 0.018773, 0.151836, 0.048849});
        expect("criterion=gini", {0.116327, 0.018707, 0.091837, 0.030612});
        expect("criterion=chi2", {3.546667, 0.570370, 2.800000, 0.933333});
        expect("cost-rule=power", {0.006089, 0.000854, 0.011527, 0.002316}, costs);
        expect("cost-rule=exponential", {0.016957, 0.010231, 0.036994, 0.016961}, costs);

        const Ranking ranking = rootRanking(study, recipeOf("id3"));
        COMPARE_NEAR(ranking.impurity, 0.940286, 1e-6);
        COMPARE_NEAR(rootRanking(study, recipeOf("id3 criterion=gini")).impurity, 0.459184, 1e-6);
        for (int attribute = 0; const double expected : {1.577406, 1.556657, 1.0, 0.985228})
            COMPARE_NEAR(*candidateFor(ranking, study.schema(), names[attribute++]).figure(Figure::SplitInformation),
                         expected, 1e-6);
    }

    void chiSquareTailGoesOnInLogSpace() {
        // With 2 degrees of freedom the tail is e^(−x/2), and with 4 it is (1 + x/2) times that.
        for (const double x : {1e-9, 0.5, 30.0, 1300.0, 1500.0, 1e6}) {
            COMPARE_NEAR(logChiSquareTail(x, 2), -x / 2, 1e-12 * x);
            COMPARE_NEAR(logChiSquareTail(x, 4), std::log1p(x / 2) - x / 2, 1e-12 * x);
        }
        QCOMPARE(logChiSquareTail(3, 0), 0.0);
        QCOMPARE(logChiSquareTail(1e-12, 5000), 0.0);
    }

    void partitionMergesWhatIsAlike() {
        QString rows = "x,y\n";
        for (const char* level : {"a,A", "b,B", "c,A", "d,C", "e,B"})
            rows += QString(level + QStringLiteral("\n")).repeated(10);
        const Study study = studyOfText(rows);
        QCOMPARE(rootRanking(study, recipeOf("auto nominal-tests=partition")).candidates[0].test->branchOf,
                 (std::vector{0, 1, 0, 2, 1}));
        QCOMPARE(
            rootRanking(study, recipeOf("auto nominal-tests=partition max-branches=2")).candidates[0].test->branchCount,
            2);

        QString steps = "x,y\n";
        for (int x = 0; x < 90; ++x)
            steps += QStringLiteral("%1,%2\n").arg(x / 3).arg("ABA"[x / 30]);
        const Test test = *rootRanking(studyOfText(steps), recipeOf("auto numeric-tests=partition")).candidates[0].test;
        QCOMPARE(test.cuts, (std::vector{Cut::exactly(9.5), Cut::exactly(19.5)}));
    }
};

ESPALIER_TEST(CriteriaTest)
#include "criteria_test.moc"
