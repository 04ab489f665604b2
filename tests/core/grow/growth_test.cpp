#include "tests/support/growing.h"
#include "tests/support/suite.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/grow/queue.h"

#include <QTest>

#include <atomic>

using namespace espalier;
using namespace espalier::engine;

class GrowthTest : public QObject {
    Q_OBJECT

private slots:
    void steppingGivesTheSameTreeInEveryOrder_data() {
        QTest::addColumn<QString>("method");
        for (const MethodInfo& method : allMethods())
            QTest::newRow(qPrintable(method.key)) << method.key;
    }

    void steppingGivesTheSameTreeInEveryOrder() {
        QFETCH(QString, method);
        Random random(11);
        const Study study = randomStudy(random, {500, 3, 0.05});
        for (const QString limit : {"none", "7"}) {
            QSet<QString> trees;
            for (const QString order : {"depth", "breadth", "best"}) {
                const Recipe recipe = recipeOf(method + " min-leaf=12 max-leaves=" + limit + " order=" + order);
                const Work start = Workbench::start(study, recipe);
                Work stepped = start;
                for (;;) {
                    const Outline outline(stepped.tree());
                    const std::vector<int> queue =
                        queueOf(outline, Settings::resolve(recipe, study.schema(), 500).order);
                    if (queue.empty())
                        break;
                    stepped = Workbench(study, stepped).step();
                    QVERIFY(!stepped.tree().at(outline.path(queue.front())).isOpen());
                }
                const Work atOnce = Workbench(study, start).growAll();
                QCOMPARE(sketch(stepped, true), sketch(atOnce, true));
                QVERIFY(atOnce.tree().leafCount() > 2 && (limit == u"none" || atOnce.tree().leafCount() <= 7));
                trees.insert(sketch(atOnce));
            }
            QVERIFY(limit != u"none" || trees.size() == 1);
        }
    }

    void ordersTakeTheirOwnTurns() {
        const Study study = studyOfPairs("1:1 2:2 3:11 4:13 5:101 6:104 7:141 8:145");
        const auto steps = [&](const QString& order) {
            std::vector<int> found;
            for (const Outline::Entry& entry :
                 Outline(Workbench::fit(study, recipeOf("auto prune=none min-leaf=1 order=" + order)).tree()))
                if (!entry.node->isLeaf())
                    found.push_back(entry.node->step);
            return found;
        };
        QCOMPARE(steps("depth"), (std::vector{0, 1, 2, 3, 4, 5, 6}));
        QCOMPARE(steps("breadth"), (std::vector{0, 1, 3, 4, 2, 5, 6}));
        QCOMPARE(steps("best"), (std::vector{0, 2, 6, 5, 1, 4, 3}));
    }

    void eachStopRuleIsRecorded_data() {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("stop");
        for (const QString setting : {"purity=0.64", "min-split=6", "min-share=0.4", "min-leaf=3", "max-depth=1",
                                      "max-leaves=3", "max-nodes=5"})
            QTest::newRow(qPrintable(setting)) << setting << setting.section('=', 0, 0);
        QTest::newRow("min-score") << "min-score=0.25"
                                   << "min-score";
    }

    void eachStopRuleIsRecorded() {
        QFETCH(QString, setting);
        QFETCH(QString, stop);
        const Tree tree = Workbench::fit(studyOfFile("weather.csv", "play"), recipeOf("id3 " + setting)).tree();
        QCOMPARE(stopKey(tree.at(stop == u"purity" || stop == u"min-score" ? Path() : Path{2}).stop), stop);
    }

    void aLimitIsNeverExceeded() {
        QCOMPARE(sketch(Workbench::fit(studyOfFile("weather.csv", "play"), recipeOf("id3 max-leaves=2")), true),
                 "[14 max-leaves -1]yes");
    }

    void threadsNeverChangeATree() {
        Random random(2);
        const Study study = randomStudy(random, {14'000, 0, 0.05, false, 20});
        for (const char* recipe : {"auto folds=3", "auto prune=none max-leaves=none min-leaf=40"}) {
            limitThreads(1);
            const QString alone = sketch(Workbench::fit(study, recipeOf(recipe)), true);
            limitThreads(0);
            QCOMPARE(sketch(Workbench::fit(study, recipeOf(recipe)), true), alone);
        }
    }

    void wholeWeightsAreRepeatedRows() {
        const Recipe recipe = recipeOf("auto prune=none min-leaf=3");
        QCOMPARE(
            sketch(Workbench::fit(studyOfText("x,w,y\n1,3,A\n2,1,B\n3,4,A\n4,5,B\n5,0,A\n", {.weight = "w"}), recipe),
                   true),
            sketch(Workbench::fit(studyOfPairs("1:A 1:A 1:A 2:B 3:A 3:A 3:A 3:A 4:B 4:B 4:B 4:B 4:B"), recipe), true));
    }

    void medianLeavesIgnoreAnOutlier() {
        QCOMPARE(sketch(Workbench::fit(studyOfPairs("1:1 2:2 3:3 4:50 5:51 6:900"),
                                       recipeOf("auto prune=none min-leaf=3 criterion=absolute"))),
                 "(x ≤ 3.5: 2, 51)");
    }

    void thousandsOfLevelsDeep() {
        QStringList rows;
        for (int x = 0; x < 3000; ++x)
            rows << QStringLiteral("%1.5:%2").arg(x).arg("AB"[x % 2]);
        const Study study = studyOfPairs(rows.join(' '));
        const Work work = Workbench::fit(study, recipeOf("id3 min-score=none"));
        QVERIFY(Outline(work.tree()).depth() > 2000);
        QCOMPARE(predict(work.model, *study.training.data, std::array<RowId, 2>{2998, 2999}).labels,
                 (std::vector{0, 1}));
        QCOMPARE(Workbench(study, work).pruningCurve(false).points.back().leaves, 3000);
    }

    void growthCanBeCancelled() {
        Random random(4);
        std::atomic<int> calls = 0;
        const Watch watch{[&] { return ++calls > 20; }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, Workbench::fit(randomStudy(random, {2000}), recipeOf("auto"), {}, watch));
    }

    void nonsenseIsRefusedByName_data() {
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<QString>("word");
        QTest::newRow("typo") << "auto min-laef=2"
                              << "min-leaf";
        QTest::newRow("range") << "c45 confidence=0.7"
                               << "0.5";
        QTest::newRow("other method's") << "cart trials=5"
                                        << "trials";
        QTest::newRow("target") << "auto criterion=variance"
                                << "numeric target";
        QTest::newRow("no rows to judge by") << "auto prune=reduced-error"
                                             << "held-out";
        QTest::newRow("no folds") << "cart prune=cv-1se folds=0"
                                  << "folds";
        QTest::newRow("class") << "cart loss=yess>no:2"
                               << "yes";
        QTest::newRow("multiway surrogates") << "id3 missing=surrogate"
                                             << "two branches";
    }

    void nonsenseIsRefusedByName() {
        QFETCH(QString, recipe);
        QFETCH(QString, word);
        try {
            Workbench::fit(studyOfFile("weather.csv", "play"), recipeOf(recipe));
            QFAIL("accepted");
        } catch (const UsageError& error) {
            QVERIFY2(error.message().contains(word), error.what());
        }
    }
};

ESPALIER_TEST(GrowthTest)
#include "growth_test.moc"
