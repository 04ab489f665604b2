#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QTest>
#include <QtEndian>

using namespace espalier::testing;

class PictureCommandTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Outcome exportAs(const QString& file, const QStringList& options = {}) const {
        return scratch_.run(QStringList{"export", "p.espalier", file} + options);
    }
    QString svg(const QStringList& options) const {
        return exportAs("t.svg", options).status == 0 ? QString::fromUtf8(scratch_.read("t.svg")) : QString();
    }

private slots:
    void initTestCase() {
        QVERIFY(QFile::copy(dataFile("weather.csv"), scratch_.path("w.csv")));
        QCOMPARE(scratch_.run({"grow", "w.csv", "--target", "play", "--method", "id3", "-o", "p.espalier"}).status, 0);
    }

    void optionsReachThePicture() {
        QCOMPARE(svg({}).count(" rows"), 8);
        QCOMPARE(svg({"--depth", "1"}).count("+2 leaves"), 2);
        QCOMPARE(svg({"--node", "/2"}).count(" rows"), 3);
        QCOMPARE(svg({"--style", "compact"}).count(" rows"), 5);
        QVERIFY(svg({"--show", "counts"}).contains(">yes 9 · no 5<"));
        QVERIFY(svg({"--page", "slide", "--title", "Tennis"}).contains("width=\"960pt\" height=\"540pt\""));
        QVERIFY(svg({"--title", "Tennis"}).contains(">Tennis</text>"));
        QVERIFY(svg({}).contains("#0072b2") && !svg({"--greyscale"}).contains("#0072b2"));
        QVERIFY(svg({}).contains(">play:<") && !svg({"--no-legend"}).contains(">play:<"));
    }

    void saysHowSmallTheTextIs() {
        const Outcome outcome = exportAs("t.png", {"--page", "column", "--dpi", "720"});
        QVERIFY2(outcome.err.contains("The smallest text is"), qPrintable(outcome.err));
        QCOMPARE(qFromBigEndian<quint32>(scratch_.read("t.png").constData() + 16), 2410U); // its width
    }

    void wrongCallsWriteNothing() {
        for (const QStringList& options :
             {QStringList{"--page", "a5"}, {"--show", "row"}, {"--dpi", "300"}, {"--node", "x"}})
            QCOMPARE(exportAs("no.pdf", options).status, 2);
        QCOMPARE(exportAs("no.pdf", {"--node", "/9"}).status, 1);
        QCOMPARE(exportAs("no.html", {"--no-marks"}).status, 2);
        QVERIFY(!QFile::exists(scratch_.path("no.pdf")) && !QFile::exists(scratch_.path("no.html")));
    }

    void theReportOutlivesItsTable() {
        QCOMPARE(exportAs("r.html").status, 0);
        QVERIFY(scratch_.read("r.html").contains("Kappa"));
        QVERIFY(!scratch_.read("r.html").contains("w.csv"));
        QVERIFY(QFile::remove(scratch_.path("w.csv")));
        QVERIFY(exportAs("r.html").err.contains("no evaluation"));
        QVERIFY(scratch_.read("r.html").contains("not evaluated"));
    }
};

ESPALIER_TEST(PictureCommandTest)
#include "picture_command_test.moc"
