#include "tests/support/growing.h"
#include "tests/support/suite.h"

#include "core/assess/score.h"

#include <QTest>

#include <cmath>

using namespace espalier;
using namespace espalier::engine;

class PruningRulesTest : public QObject {
    Q_OBJECT

    static Verdict verdictAt(const Study& study, const QString& recipe, const Path& path) {
        std::vector<Verdict> verdicts;
        Workbench(study, Workbench(study, Workbench::start(study, recipeOf(recipe))).growAll()).prune({}, &verdicts);
        const auto found = std::ranges::find(verdicts, path, &Verdict::path);
        return found == verdicts.end() ? Verdict{{}, -1, -1} : *found;
    }

    // The least training errors plus `price` per leaf, over all subtrees.
    static double leastCost(const Node& node, double price) {
        const double asLeaf = node.stats.weight - node.stats.majority() + price;
        double below = 0;
        for (const NodePtr& child : node.children)
            below += leastCost(*child, price);
        return node.isLeaf() ? asLeaf : std::min(asLeaf, below);
    }

private slots:
    void theSunnyNode_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<double>("asLeaf");
        QTest::addColumn<double>("asSubtree");
        QTest::newRow("pessimistic") << "pessimistic" << 0.428571 << 0.299349;
        QTest::newRow("minimum-error") << "minimum-error" << 0.428571 << 0.22;
        QTest::newRow("mdl") << "mdl" << 6.643856 << 6.584963;
    }

    void theSunnyNode() {
        QFETCH(QString, rule);
        QFETCH(double, asLeaf);
        QFETCH(double, asSubtree);
        const Verdict verdict = verdictAt(studyOfFile("weather.csv", "play"), "id3 prune=" + rule, {2});
        COMPARE_NEAR(verdict.asLeaf, asLeaf, 1e-6);
        COMPARE_NEAR(verdict.asSubtree, asSubtree, 1e-6);
        QVERIFY(verdict.outcome == Verdict::Outcome::Kept);
    }

    void confidenceBounds() {
        const Verdict verdict = verdictAt(studyOfPairs("1:A 1:A 1:A 1:A 2:B 2:B"), "id3 prune=error-based", {});
        COMPARE_NEAR(verdict.asLeaf, 3.3213, 1e-4);
        COMPARE_NEAR(verdict.asSubtree, 4 * (1 - std::pow(0.25, 0.25)) + 1 + 0.1, 1e-9);
    }

    void minimumErrorForNumbers() {
        // The mean is 3 and the variance 5. A leaf of 0 and 2 has μ = 2, so its estimate is (4 + 0 + 2 × 5) / 4.
        const Verdict verdict = verdictAt(studyOfPairs("1:0 1:2 2:4 2:6"), "auto prune=minimum-error", {});
        COMPARE_NEAR(verdict.asLeaf, 5.0, 1e-12);
        COMPARE_NEAR(verdict.asSubtree, 3.5, 1e-12);
    }

    void complexityPruningIsOptimal() {
        Random random(8);
        const Study study = randomStudy(random, {400, 3});
        for (const double cp : {0.0, 0.003, 0.008, 0.02, 0.1}) {
            const Work work =
                Workbench::fit(study, recipeOf(QStringLiteral("auto risk=error prune=cp folds=0 cp=%1").arg(cp)));
            const Stats& root = work.grown.root()->stats;
            const double price = cp * (root.weight - root.majority());
            const double errors = (1 - headlineScore(work.model, study.training)) * root.weight;
            COMPARE_NEAR(errors + price * work.tree().leafCount(), leastCost(*work.grown.root(), price), 1e-8);
        }
    }

    void theCurveAgreesWithItsTrees() {
        Random random(9);
        const Study study = Study::withHoldout(randomStudy(random, {600, 2, 0.1}).training, 0.3, 1);
        QCOMPARE(study.validation->rows->size(), 180U);
        const Workbench bench(study, Workbench::fit(study, recipeOf("auto risk=error prune=none")));
        const PruningCurve curve = bench.pruningCurve(true);
        QVERIFY(curve.points.size() > 5 && curve.withinOneError() <= curve.leastError());
        double bestHeldOut = 0;
        for (int index = 0; index < int(curve.points.size()); ++index) {
            const CurvePoint& point = curve.points[index];
            const Work work = bench.pruneAt(curve, index);
            QCOMPARE(work.tree().leafCount(), point.leaves);
            COMPARE_NEAR(1 - headlineScore(work.model, study.training), point.trainingError * curve.rootError, 1e-12);
            COMPARE_NEAR(1 - headlineScore(work.model, *study.validation), point.validation->error * curve.rootError,
                         1e-12);
            bestHeldOut = std::max(bestHeldOut, headlineScore(work.model, *study.validation));
        }
        // Reduced-error pruning finds the best of all subtrees, of which those are some.
        QVERIFY(headlineScore(Workbench::fit(study, recipeOf("auto prune=reduced-error")).model, *study.validation) >=
                bestHeldOut);
    }

    void everyRuleWorksOnEveryMethodsTree() {
        Random random(10);
        const Study study = Study::withHoldout(randomStudy(random, {400, 3, 0.05}).training, 0.25, 1);
        for (const MethodInfo& method : allMethods()) {
            for (const QString& rule : settingInfo("prune").words) {
                const Work work =
                    Workbench::fit(study, recipeOf(method.key + " min-leaf=4 folds=2 repeats=1 prune=" + rule));
                QVERIFY2(work.tree().leafCount() <= work.grown.leafCount(), qPrintable(method.key + ' ' + rule));
                QVERIFY(headlineScore(work.model, study.training) >= baselineScore(work.model, study.training));
            }
        }
    }

    void aKeptNodeIsSpared() {
        Random random(12);
        const Study study = randomStudy(random, {300});
        const Work work = Workbench::fit(study, recipeOf("auto prune=cp folds=0 cp=1"));
        QCOMPARE(work.tree().leafCount(), 1);
        const Work kept = Workbench(study, work).prune({{0}});
        QCOMPARE(kept.tree().leafCount(), 3);
        QVERIFY(!kept.tree().root()->pinned);
    }
};

ESPALIER_TEST(PruningRulesTest)
#include "pruning_rules_test.moc"
