#include "core/base/numbers.h"
#include "core/explain/exercise.h"
#include "core/explain/race.h"
#include "core/io/project.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

#include <cmath>
#include <numeric>

using namespace espalier;

namespace {

Study explainedStudy(const QString& table, const QString& target, double holdout = 0) {
    Source source;
    source.table = testing::dataFile(table);
    source.options.target = target;
    source.holdout = holdout;
    return loadStudy(source).study;
}

const Candidate& candidateFor(const Explainer& node, int attribute) {
    return *std::ranges::find(node.ranking().candidates, attribute, &Candidate::attribute);
}

// Works a formula out as a student would, from the numbers that are printed. NaN if it has a symbol or an ellipsis.
double calculated(std::span<const FormulaPiece> pieces) {
    using enum FormulaPiece::Kind;
    double sum = 0;
    std::vector<double> factors;
    double base = 0; // of a logarithm that waits for its argument
    const auto take = [&](double value) {
        factors.push_back(base > 0 ? std::log(value) / std::log(std::exchange(base, 0)) : value);
    };
    const auto endTerm = [&] {
        sum += std::accumulate(factors.begin(), factors.end(), 1.0, std::multiplies());
        factors.clear();
    };
    for (const FormulaPiece& piece : pieces) {
        if (piece.kind == Sign) {
            endTerm();
            take(piece.text == u"+" ? 1 : piece.text == u"−" ? -1 : NAN);
        } else if (piece.kind == Plain) {
            for (QString word :
                 QString(piece.text).replace(u'−', QStringLiteral("-1·")).split(u'·', Qt::SkipEmptyParts))
                if (word != u"log")
                    take(word == u"ln 2" ? std::log(2) : parseNumber(word.remove(',')).value_or(NAN));
        } else if (piece.kind == Index) {
            base = calculated(piece.inner);
        } else if (piece.kind == Power) {
            factors.back() = std::pow(factors.back(), calculated(piece.inner));
        } else {
            const double inner = calculated(piece.inner);
            take(piece.kind == Fraction ? inner / calculated(piece.below)
                 : piece.kind == Root   ? std::sqrt(inner)
                                        : inner);
        }
    }
    endTerm();
    return sum;
}

// The first equation whose sides differ by more than its rounding explains, if any.
QString firstMiscalculation(const Explanation& explanation, int& checked) {
    for (const Passage& passage : explanation.passages) {
        const QStringList sides = passage.formula.split(" = ");
        if (sides.size() < 2)
            continue;
        const QString& working = sides[sides.size() - 2];
        const double worked = calculated(parseFormula(working));
        const double shown = calculated(parseFormula(sides.back()));
        if (std::isnan(worked) || std::isnan(shown))
            continue;
        ++checked;
        if (std::abs(worked - shown) > 0.002 + 0.05 * std::abs(shown))
            return passage.text + ": " + passage.formula;
    }
    return {};
}

QString shapeOf(const Tree& tree) {
    QString shape;
    for (const Outline::Entry& entry : Outline(tree))
        shape += entry.node->split
                     ? QStringLiteral("(%1 ").arg(entry.node->split->test.attribute)
                     : QStringLiteral("%1 %2) ").arg(stopKey(entry.node->stop)).arg(entry.node->stats.weight);
    return shape;
}

} // namespace

class ExplainTest : public QObject {
    Q_OBJECT

    Study weather_ = explainedStudy("weather.csv", "play");

    Explainer weatherRoot(const Recipe& recipe, const Guidance& guidance = {}) const {
        return Explainer::at(weather_, Workbench::start(weather_, recipe, guidance), {});
    }

private slots:
    void weatherMatchesTheTextbook_data() {
        QTest::addColumn<int>("attribute");
        QTest::addColumn<QList<double>>("values"); // gain, ratio, Gini, χ², cost, power, exponential
        QTest::addColumn<QString>("spread");
        QTest::newRow("outlook") << 0 << QList{0.246750, 0.156428, 0.116327, 3.546667, 10., 0.006089, 0.016957}
                                 << "1.577";
        QTest::newRow("temperature") << 1 << QList{0.029223, 0.018773, 0.018707, 0.570370, 1., 0.000854, 0.010231}
                                     << "1.557";
        QTest::newRow("humidity") << 2 << QList{0.151836, 0.151836, 0.091837, 2.8, 2., 0.011527, 0.036994} << "1.000";
        QTest::newRow("windy") << 3 << QList{0.048127, 0.048849, 0.030612, 0.933333, 1., 0.002316, 0.016961} << "0.985";
    }
    void weatherMatchesTheTextbook() {
        QFETCH(const int, attribute);
        QFETCH(const QList<double>, values);
        QFETCH(const QString, spread);
        const Explainer root = weatherRoot(Recipe("id3"));
        QString text;
        for (int criterion = 0; criterion < 4; ++criterion) {
            const Explanation worked = root.score(candidateFor(root, attribute), Criterion(criterion));
            QVERIFY(std::abs(worked.result - values[criterion]) < 1e-6);
            text += explanationText(worked);
            QVERIFY2(text.contains(QStringLiteral("= %1\n").arg(values[criterion], 0, 'f', 3)), qPrintable(text));
        }
        QVERIFY(text.contains("H = −5/14·log₂(5/14) − 9/14·log₂(9/14) = 0.940\n"));
        QVERIFY(text.contains("G = 1 − (5/14)² − (9/14)² = 0.459\n"));
        QVERIFY(text.contains("= " + spread + '\n'));

        const Guidance cost(std::vector<Rule>{{.kind = Rule::Kind::Cost, .attribute = attribute, .amount = values[4]}});
        for (int index = 5; const char* rule : {"power", "exponential"}) {
            const Explainer costed = weatherRoot(Recipe("id3").with("cost-rule", rule), cost);
            const Explanation worked = costed.score(candidateFor(costed, attribute));
            QVERIFY(std::abs(worked.result - values[index++]) < 1e-6);
            int checked = 0;
            QCOMPARE(firstMiscalculation(worked, checked), QString());
        }
    }

    void weatherVerdictsMatchTheTextbook() {
        for (const auto& [rule, comparison] : {std::pair{"pessimistic", "0.429 > 0.299"},
                                               {"minimum-error", "0.429 > 0.220"},
                                               {"mdl", "6.644 > 6.585"}}) {
            const PruningLog log(weather_, Workbench::fit(weather_, Recipe("id3").with("prune", rule)));
            const QString text = explanationText(log.explain(log.verdictAt({2})));
            QVERIFY2(text.contains("sunny") && text.contains(comparison) && text.contains("kept"), qPrintable(text));
        }
    }

    void linesLeadToTheEnginesScore_data() {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("words");
        const auto add = [](const char* table, const char* target, const QStringList& recipes) {
            for (const QString& words : recipes)
                QTest::addRow("%s %s", table, qPrintable(words)) << table << target << words;
        };
        const QStringList shared{"auto", "cart", "ctree", "auto missing=fractional prune=minimum-error",
                                 "auto missing=own prune=reduced-error"};
        const QStringList classes{"id3 prune=pessimistic",
                                  "c45",
                                  "c50",
                                  "chaid",
                                  "advancedminer",
                                  "cart criterion=gain",
                                  "cart priors=equal",
                                  "auto criterion=chi2 missing=fractional prune=mdl",
                                  "auto criterion=gain-ratio priors=equal missing=surrogate"};
        add("titanic-train.csv", "survived", shared + classes);
        add("penguins-train.csv", "species", shared + classes);
        add("soybean-train.csv", "Class", {"c45", "c50", "auto criterion=chi2"});
        add("airquality-train.csv", "Ozone",
            shared + QStringList{"auto criterion=absolute", "cart criterion=absolute"});
    }
    void linesLeadToTheEnginesScore() {
        QFETCH(const QString, table);
        QFETCH(const QString, target);
        QFETCH(const QString, words);
        Recipe recipe(words.section(' ', 0, 0));
        for (const QString& setting : words.split(' ').mid(1))
            recipe = recipe.with(setting.section('=', 0, 0), setting.section('=', 1));
        const Study study = explainedStudy(table, target, 0.2);
        const Work work = Workbench::fit(study, recipe);
        const Outline outline(work.tree());
        int checked = 0;
        for (int index = 0; index < std::min(outline.size(), 6); ++index) {
            const Explainer node = Explainer::at(study, work, outline.path(index));
            for (const Candidate& candidate : node.ranking().candidates) {
                const Explanation worked = node.score(candidate);
                QVERIFY2(!candidate.test ||
                             std::abs(std::max(worked.result, 0.0) - candidate.score) <= 1e-6 * candidate.score + 1e-9,
                         qPrintable(explanationText(worked) + exactText(candidate.score)));
            }
            QCOMPARE(firstMiscalculation(node.all(), checked), QString());
        }

        const Replay replay(study, work);
        QCOMPARE(shapeOf(replay.treeAt(replay.firstPruning() - 1)), shapeOf(work.grown));
        QCOMPARE(replay.treeAt(replay.present()), work.tree());
        for (int moment = replay.firstPruning(); moment < replay.size(); ++moment) {
            QVERIFY(replay.treeAt(moment).find(replay.pathAt(moment)));
            if (replay[moment].line == Replay::Line::Compare)
                QCOMPARE(firstMiscalculation(replay.log()->explain(replay[moment].subject), checked), QString());
        }
        QVERIFY(checked > 0);
        QVERIFY(worksheet(study, replay, true).passages.size() > 3);
    }

    void eachMethodShowsItsOwnCorrection() {
        const Study study = explainedStudy("titanic-train.csv", "survived");
        for (const auto& [method, line] : {std::pair{"ctree", "q = 1 − (1 − "},
                                           {"chaid", "q = min(1, "},
                                           {"c45", "Gain, less that price"},
                                           {"cart", "Improve"}})
            QVERIFY2(
                explanationText(Explainer::at(study, Workbench::start(study, Recipe(method)), {}).all()).contains(line),
                method);
    }

    void ctreesStatisticIsDerivedFromTheRows() {
        for (const auto& [table, target] : {std::pair{"penguins-train.csv", "species"},
                                            {"penguins-train.csv", "body_mass_g"},
                                            {"titanic-train.csv", "survived"},
                                            {"sacramento-train.csv", "price"}}) {
            Source source{.table = testing::dataFile(table), .options = {.target = target}};
            if (source.table.contains("penguins"))
                source.options.columns["island"] = {.type = ColumnType::Ordinal,
                                                    .levels = {"Torgersen", "Unvisited", "Dream", "Biscoe"}};
            const Study study = loadStudy(source).study;
            const Work work = Workbench::fit(study, Recipe("ctree"));
            for (const Path& path : {Path(), Path{0}, Path{1}}) {
                const Explainer node = Explainer::at(study, work, path);
                for (const Candidate& candidate : node.ranking().candidates) {
                    if (!candidate.test || !candidate.figure(Figure::ChiSquare))
                        continue;
                    const std::vector<Passage> lines = node.score(candidate).passages;
                    const auto derived = std::ranges::find_if(
                        lines, [](const Passage& line) { return line.formula.startsWith("c = "); });
                    QVERIFY(derived != lines.end());
                    const Explanation given = node.counts(candidate);
                    QCOMPARE(std::ranges::count(given.passages, Passage::Kind::Table, &Passage::kind), 2);
                    QVERIFY(!explanationText(given).contains("c = "));
                    QCOMPARE(derived->formula.section(" = ", -1), workedNumber(*candidate.figure(Figure::ChiSquare)));
                }
            }
        }
    }

    void replayFollowsTheEnginesSteps() {
        const Study study = explainedStudy("credit-train.csv", "Status");
        for (const char* order : {"depth", "breadth", "best"}) {
            Work work =
                Workbench::start(study, Recipe().with("order", order).with("max-leaves", "9").with("prune", "none"));
            const Replay replay(study, work);
            QCOMPARE(replay.present(), 0);
            int splits = 0;
            for (int moment = 0; moment < replay.size(); ++moment) {
                if (replay[moment].line == Replay::Line::Take)
                    QCOMPARE(replay.queueAt(moment - 1, 1).front(), replay.pathAt(moment));
                if (replay[moment].line != Replay::Line::Divide)
                    continue;
                work = Workbench(study, work).step();
                QCOMPARE(work.tree().at(replay.pathAt(moment)).step, splits++);
                QCOMPARE(replay.treeAt(moment).leafCount(), work.tree().leafCount());
            }
            QCOMPARE(splits, 8);
        }
    }

    void replayShowsPruningByHand() {
        const Work work = Workbench(weather_, Workbench::fit(weather_, Recipe("id3"))).pruneNode({2});
        const Replay replay(weather_, work);
        QCOMPARE(replay.sentenceAt(replay.firstPruning()), "You pruned “outlook = sunny”.");
        QCOMPARE(replay.treeAt(replay.size() - 1), work.tree());
    }

    void tiesCountAsRight() {
        const Study iris = explainedStudy("iris-train.csv", "Species");
        const Explainer root = Explainer::at(iris, Workbench::start(iris, Recipe("cart")), {});
        for (const int attribute : {-1, 0, 1, 2, 3})
            QCOMPARE(markTest(iris.schema(), root, attribute).isRight, attribute >= 2);
        QVERIFY(explanationText(root.choice()).contains("right answer: Petal.Length, Petal.Width"));

        const Explainer pure = Explainer::at(weather_, Workbench::fit(weather_, Recipe("id3")), {0});
        QVERIFY(markTest(weather_.schema(), pure, -1).isRight);
        QVERIFY(!markTest(weather_.schema(), pure, 1).isRight);

        using enum Verdict::Outcome;
        QVERIFY(markVerdict({{}, 2, 2, {}, Pruned}, Kept).isRight);
        QVERIFY(!markVerdict({{}, 1, 2, {}, Pruned}, Kept).isRight);
    }

    void stopRulesShowTheirNumbers() {
        for (const auto& [key, value, line] : {std::tuple{"min-split", "6", "5 < 6"},
                                               {"purity", "0.6", "9/14 = 0.643 ≥ 0.6"},
                                               {"min-share", "0.5", "5/14 = 0.357 < 0.5"},
                                               {"max-depth", "1", "1 ≥ 1"},
                                               {"min-leaf", "3", "5 < 2·3"},
                                               {"min-score", "0.3", "0.247 ≤ 0.3"}}) {
            const Work work = Workbench::fit(weather_, Recipe("id3").with(key, value));
            const Explainer leaf = Explainer::at(weather_, work, work.tree().root()->isLeaf() ? Path() : Path{2});
            const QString text = explanationText(leaf.stop(leaf.node().stop));
            QVERIFY2(text.contains(line), qPrintable(text));
        }
    }

    void raceMeasuresWhatIsLeft() {
        const Recipe id3("id3");
        const Race made = race(weather_, Workbench::start(weather_, id3), {id3}, 5);
        QStringList left;
        for (const double impurity : made.lanes.front().impurity)
            left << workedNumber(impurity);
        QCOMPARE(left.join(' '), "0.940 0.694 0.347 0");
    }

    void worksheetKeepsItsAnswersForTheKey() {
        const Replay replay(weather_, Workbench::start(weather_, Recipe("id3").with("prune", "pessimistic")));
        const QString questions = explanationText(worksheet(weather_, replay, false));
        const QString key = explanationText(worksheet(weather_, replay, true));
        for (const char* answer : {"0.247", "0.299", "all its rows agree", "outlook = "})
            QVERIFY2(key.contains(answer) && !questions.contains(answer), answer);
        QVERIFY(questions.contains(QRegularExpression("14 +rainy +mild +high +TRUE +no")));
    }
};

ESPALIER_TEST(ExplainTest)
#include "explain_test.moc"
