#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace espalier::testing;

class JudgingCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void thePriceIsTheScoreOfAnUnguidedGrowth() {
        const Scratch scratch;
        const QStringList grow{"grow",         dataFile("iris-train.csv"), "--target", "Species",
                               "--validation", dataFile("iris-test.csv")};
        scratch.run(grow + QStringList{"-o", "free.espalier"});
        scratch.run(grow + QString("--forbid Petal.Length --forbid Petal.Width -o guided.espalier").split(' '));
        const auto accuracy = [&](const QString& project) {
            return scratch.run({"evaluate", project, dataFile("iris-test.csv"), "--json"})
                .json()
                .value("accuracy")
                .toDouble();
        };
        const QJsonValue price = scratch.run({"show", "guided.espalier", "--price", "--json"}).json().value("price");
        QCOMPARE(price["score"].toDouble(), accuracy("guided.espalier"));
        QCOMPARE(price["unguided"]["score"].toDouble(), accuracy("free.espalier"));
        QCOMPARE(price["without"].toArray().size(), 2);
        QVERIFY(scratch.run({"show", "guided.espalier", "--price"}).out.contains("clearly worse than the unguided"));
    }

    void rankAddsStabilityAndLookAhead() {
        const QJsonObject answer = Scratch()
                                       .run({"rank", dataFile("iris-train.csv"), "--target", "Species", "--stability",
                                             "--look-ahead", "--json"})
                                       .json();
        QCOMPARE(answer["candidates"].toArray().size(), 4);
        QVERIFY(answer["stability"]["attributes"][1]["wins"].toDouble() > 0.3);
        QCOMPARE(answer["stability"]["attributes"][2]["wins"].toDouble(-1), 0);
        QVERIFY(answer["look_ahead"][0]["score"].toDouble() > answer["candidates"][0]["score"].toDouble());
    }
};

ESPALIER_TEST(JudgingCommandsTest)
#include "judging_commands_test.moc"
