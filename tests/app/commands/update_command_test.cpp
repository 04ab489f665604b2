#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTest>

using namespace espalier::testing;

class UpdateCommandTest : public QObject {
    Q_OBJECT

    // The credit table whole, and in three parts.
    static void writeParts(const Scratch& scratch) {
        QFile file(dataFile("credit-train.csv"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArrayList lines = file.readAll().trimmed().split('\n').first(701);
        scratch.write("all.csv", lines.join('\n'));
        scratch.write("a.csv", lines.first(401).join('\n'));
        scratch.write("b.csv", (lines.first(1) + lines.mid(401, 290)).join('\n'));
        scratch.write("c.csv", (lines.first(1) + lines.mid(691)).join('\n'));
    }
    static QJsonValue nodes(const Outcome& outcome) {
        QJsonArray all;
        for (const auto node : outcome.json()["nodes"].toArray())
            for (const char* key : {"path", "attribute", "threshold", "prediction", "step", "stop"})
                all << node.toObject()[key];
        return all.isEmpty() ? QJsonValue(outcome.err) : all;
    }

private slots:
    void equalsGrowingFromOneFile() {
        const Scratch scratch;
        writeParts(scratch);
        for (const QString options :
             {"--method auto", "--method id3", "--method c45", "--method cart", "--holdout 0.3"}) {
            const QStringList how = (options + " --target Status --json").split(' ');
            QCOMPARE(scratch.run(QStringList{"grow", "a.csv", "-o", "p.espalier"} + how).status, 0);
            QCOMPARE(scratch.run({"update", "p.espalier", "b.csv", "-o", "p.espalier"}).status, 0);
            const Outcome updated = scratch.run({"update", "p.espalier", "c.csv", "--json"});
            QCOMPARE(nodes(updated), nodes(scratch.run(QStringList{"grow", "all.csv"} + how)));
            QCOMPARE(updated.err.contains("searched again"), options.endsWith("auto") || options.endsWith("id3"));
        }
    }

    void keepsTestsAndRecordsHowTheTableWasRead() {
        const Scratch scratch;
        scratch.write("a.csv", "x,y\n1,B\n2,B\n8,C\n9,C\n");
        scratch.write("b.csv", "Y#X\nA#3\nA#4\nA#4.5\n");
        scratch.run({"grow", "a.csv", "--target", "y", "--method", "id3", "-o", "p.espalier"});
        const Outcome kept = scratch.run(
            {"update", "p.espalier", "b.csv", "--separator", "#", "--keep-tests", "-o", "q.espalier", "--json"});
        const QJsonArray all = kept.json()["nodes"].toArray();
        QCOMPARE(all.size(), 3);
        QCOMPARE(all[0]["threshold"], 5);
        QCOMPARE(all[1]["counts"], (QJsonArray{3, 2, 0}));
        QCOMPARE(all[1]["prediction"], "A");
        QCOMPARE(scratch.run({"rank", "q.espalier"}).status, 0);
    }

    void refusesWhatCannotBeAdded() {
        const Scratch scratch;
        scratch.write("a.csv", "x,k,y\n1,low,B\n2,low,B\n8,high,C\n9,high,C\n");
        scratch.write("short.csv", "x,y\n3,B\n");
        scratch.write("odd.csv", "x,k,y\n3,mid,B\n");
        scratch.run({"grow", "a.csv", "--target", "y", "--ordinal", "k=low,high", "-o", "p.espalier"});
        QVERIFY(scratch.run({"update", "p.espalier", "short.csv"}).err.contains("lack the column “k”"));
        QVERIFY(scratch.run({"update", "p.espalier", "odd.csv"}).err.contains("“mid”"));
        QCOMPARE(scratch.run({"update", "p.espalier", "odd.csv", "-o", "odd.csv"}).status, 1);
        QCOMPARE(scratch.read("odd.csv"), "x,k,y\n3,mid,B\n");
    }

    void carriesOverAndFindsDrift() {
        const Scratch scratch;
        scratch.write("a.csv", "k,y\n" + QByteArray("oak,A\nyew,B\n").repeated(30));
        scratch.run({"grow", "a.csv", "--target", "y", "-o", "p.espalier"});
        scratch.write("a.csv", "k,y\n" + QByteArray("oak,B\nyew,B\n").repeated(20));
        const QJsonArray shifts = scratch.run({"drift", "p.espalier", "a.csv", "--json"}).json()["shifts"].toArray();
        QCOMPARE(shifts.size(), 1);
        QCOMPARE(shifts[0]["path"], "/0");
        scratch.write("bare.csv", "k\n" + QByteArray("oak\n").repeated(40));
        QVERIFY(scratch.run({"drift", "p.espalier", "bare.csv"}).out.contains("rose from 50.0% to 100.0%"));
        QVERIFY(scratch.run({"update", "p.espalier", "a.csv"}).err.contains("has changed"));
        const QJsonObject carried = scratch.run({"update", "p.espalier", "a.csv", "--replace", "--json"}).json();
        QCOMPARE(carried["rows"], 40);
        QCOMPARE(carried["leaves"], 2);
    }
};

ESPALIER_TEST(UpdateCommandTest)
#include "update_command_test.moc"
