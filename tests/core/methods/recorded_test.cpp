#include "tests/support/growing.h"
#include "tests/support/suite.h"

#include "core/assess/importance.h"
#include "core/assess/score.h"

#include <QTest>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <cmath>

using namespace espalier;
using namespace espalier::engine;

class RecordedTest : public QObject {
    Q_OBJECT

    static QByteArray contentsOf(const QString& name) {
        QFile file(testing::dataFile(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static bool isClose(double found, double recorded) {
        return std::abs(found - recorded) <= 1e-5 * std::max(1.0, std::abs(recorded));
    }

    static void comparePredictions(const Work& work, const Sample& test, const QByteArray& recorded) {
        const Predictions predicted = predict(work.model, *test.data, test.rows->ids);
        const QStringList lines = QString::fromUtf8(recorded).remove('"').remove('\r').split('\n');
        QCOMPARE(size_t(lines.size()), test.rows->size() + 2);
        for (size_t row = 0; row < test.rows->size(); ++row) {
            const QStringList cells = lines[qsizetype(row) + 1].split(',');
            if (cells[0].isEmpty())
                continue;
            QVERIFY(work.schema().isRegression() ? isClose(predicted.values[row], cells[0].toDouble())
                                                 : work.schema().target.levels[predicted.labels[row]] == cells[0]);
            for (int label = 0; label < predicted.classCount; ++label)
                QVERIFY(
                    isClose(predicted.probabilities[row * predicted.classCount + label], cells[label + 1].toDouble()));
        }
    }

private slots:
    void agreesWithThePeer_data() {
        QTest::addColumn<QString>("folder");
        for (const QString& name : QDir(testing::dataFile("recorded")).entryList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(name)) << "recorded/" + name;
    }

    void agreesWithThePeer() {
        QFETCH(QString, folder);
        const QJsonDocument recorded = QJsonDocument::fromJson(contentsOf(folder + "/case.json"));
        Recipe recipe(recorded["method"].toString());
        ReadOptions options;
        const QJsonArray arguments = recorded["args"].toArray();
        for (int i = 0; i < arguments.size(); i += 2) {
            const QString key = arguments[i + 1].toString().section('=', 0, 0);
            const QString value = arguments[i + 1].toString().section('=', 1);
            if (arguments[i] == "--set")
                recipe = recipe.with(key, value);
            else if (arguments[i] == "--ordinal")
                options.columns[key] = {ColumnType::Ordinal, false, value.split(',')};
            else
                options.columns[key] = {ColumnType::Nominal, value == u"ignore"};
        }
        const Study study = studyOfFile(recorded["train"].toString(), recorded["target"].toString(), options);
        const Work work = Workbench::fit(study, recipe);
        QCOMPARE(work.tree().leafCount(), recorded["leaves"].toInt(work.tree().leafCount()));
        comparePredictions(work, sampleOfFile(recorded["test"].toString(), work.model.schema),
                           contentsOf(folder + "/expected-test.csv"));
        for (size_t index = 0; const auto& line : recorded["cp_table"].toArray()) {
            const CurvePoint& point = work.curve->points.at(index++);
            for (const auto& [key, value] : std::map<QString, double>{{"cp", point.cp},
                                                                      {"splits", point.splits},
                                                                      {"rel_error", point.trainingError},
                                                                      {"xerror", point.crossValidated->error},
                                                                      {"xstd", point.crossValidated->standardError}})
                QVERIFY2(isClose(value, line.toObject()[key].toDouble()), qPrintable(key));
        }
        const Ranking ranking = rootRanking(study, recipe);
        for (const auto& line : recorded["root_ranking"].toArray())
            QVERIFY(isClose(candidateFor(ranking, study.schema(), line.toObject()["attribute"].toString()).score,
                            line.toObject()["score"].toDouble()));
    }

    void irisUnderEachMethod() {
        const Study study = studyOfFile("iris-train.csv", "Species");
        const QString limits = " min-split=10 min-leaf=5 max-depth=4";
        for (const auto& [recipe, leaves] : std::map<QString, int>{{"cart" + limits, 4},
                                                                   {"cart cp=0.029412" + limits, 3},
                                                                   {"ctree" + limits, 4},
                                                                   {"c45", 5},
                                                                   {"c50", 4}}) {
            const Work work = Workbench::fit(study, recipeOf(recipe));
            QCOMPARE(work.tree().leafCount(), leaves);
            QCOMPARE(headlineScore(work.model, sampleOfFile("iris-test.csv", work.model.schema)), 1.0);
        }
        COMPARE_NEAR(headlineScore(Workbench::fit(study, recipeOf("c50")).model, study.training), 101.0 / 105, 1e-12);

        const Work cart = Workbench::fit(study, recipeOf("cart" + limits));
        const std::vector<Surrogate>& surrogates = cart.tree().root()->split->surrogates;
        QCOMPARE(surrogates.size(), 3U);
        for (size_t i = 0; const auto& [agreement, adjusted] : {std::pair(1.0, 1.0), {0.933, 0.8}, {0.848, 0.543}}) {
            COMPARE_NEAR(surrogates[i].agreement, agreement, 5e-4);
            COMPARE_NEAR(surrogates[i].adjusted, adjusted, 5e-4);
            ++i;
        }
        const std::vector<double> earned = importance(cart.model);
        for (size_t attribute = 0; const int percent : {20, 15, 32, 33})
            QCOMPARE(qRound(100 * earned[attribute++] / std::accumulate(earned.begin(), earned.end(), 0.0)), percent);
    }

    void autoIsAccurateAndSmall() {
        const std::map<QString, QString> targets{{"iris", "Species"}, {"penguins", "species"}, {"titanic", "survived"},
                                                 {"votes", "Class"},  {"soybean", "Class"},    {"vehicle", "Class"},
                                                 {"credit", "Status"}};
        double accuracy = 0;
        double logLeaves = 0;
        for (const auto& [name, target] : targets) {
            const Work work = Workbench::fit(studyOfFile(name + "-train.csv", target), Recipe());
            accuracy += headlineScore(work.model, sampleOfFile(name + "-test.csv", work.model.schema)) / 7;
            logLeaves += std::log(work.tree().leafCount()) / 7;
        }
        QVERIFY(accuracy >= 0.865);
        QVERIFY(std::exp(logLeaves) <= 11);
    }

    void autoFindsARareClassButNothingInNoise() {
        Random random(6);
        QString rare = "x,z,y\n";
        QString noise = rare;
        for (int row = 0; row < 2000; ++row) {
            const uint32_t x = random.below(100);
            const QString cells = QStringLiteral("%1,%2,").arg(x).arg(random.below(100));
            rare += cells + (random.uniform() < (x < 8 ? 0.22 : 0.002) ? "rare\n" : "usual\n");
            noise += cells + (random.uniform() < 0.5 ? "a\n" : "b\n");
        }
        QVERIFY(sketch(Workbench::fit(studyOfText(rare), Recipe())).startsWith("(x ≤ 7.5"));
        QCOMPARE(Workbench::fit(studyOfText(noise), Recipe()).tree().leafCount(), 1);
    }
};

ESPALIER_TEST(RecordedTest)
#include "recorded_test.moc"
