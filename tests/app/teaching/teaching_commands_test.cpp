#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTest>

using namespace espalier::testing;

class TeachingCommandsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    // The text of each page of an export.
    QStringList pagesOf(const QString& option, const QString& project = "w.espalier") const {
        scratch_.run({"export", project, "out.pdf", option});
        return scratch_.run({"out.pdf", "-"}, "pdftotext").out.split('\f', Qt::SkipEmptyParts);
    }

private slots:
    void initTestCase() {
        QVERIFY(QFile::copy(dataFile("weather.csv"), scratch_.path("w.csv")));
        QCOMPARE(scratch_.run({"grow", "w.csv", "--target", "play", "--method", "id3", "-o", "w.espalier"}).status, 0);
    }

    void rankExplains() {
        const QString root = scratch_.run({"rank", "w.csv", "--target", "play", "--method", "c45", "--explain"}).out;
        for (const char* figure : {"9/14", "0.940", "0.247", "1.577", "0.156", "0.029", "0.152", "0.048"})
            QVERIFY2(root.contains(figure), figure);
        QVERIFY(scratch_.run({"rank", "w.espalier", "--node", "/0", "--explain"}).out.contains("4/4 = 1.000"));
        QCOMPARE(scratch_.run({"rank", "w.espalier", "--explain", "--json"}).status, 2);
    }

    void slidesHaveAPageForTheRootAndEachSplit() {
        const QStringList pages = pagesOf("--steps");
        QCOMPARE(pages.size(), 4);
        QVERIFY(!pages[0].contains("outlook"));
        QVERIFY(pages[1].contains("Split 1: outlook") && pages[1].contains("0.247") && !pages[1].contains("TRUE"));
        QVERIFY(pages[3].contains("Split 3: humidity") && pages[3].contains("0.971"));
    }

    void eachSlideOfALargeTreeShowsItsSplitAndChildren() {
        QCOMPARE(scratch_
                     .run({"grow", dataFile("credit-train.csv"), "--target", "Status", "--set", "prune=none", "--set",
                           "max-leaves=40", "-o", "large.espalier"})
                     .status,
                 0);
        const QStringList pages = pagesOf("--steps", "large.espalier");
        QCOMPARE(pages.size(), 40);
        // The subtitle, the node and its two children.
        for (const QString& page : pages.mid(1))
            QVERIFY2(page.count(" row") >= 4 && !page.contains('['), qPrintable(page));
    }

    void onlyTheKeyHasTheAnswers() {
        const QString questions = pagesOf("--worksheet").join(' ');
        QVERIFY(questions.contains("Gain of outlook") && !questions.contains("0.247"));
        QVERIFY(pagesOf("--answer-key").join(' ').contains("0.247"));
    }

    void wrongCallsAreRefused() {
        QCOMPARE(scratch_.run({"export", "w.espalier", "out.svg", "--steps"}).status, 2);
        QCOMPARE(scratch_.run({"export", "w.espalier", "out.sql", "--worksheet"}).status, 2);
        QCOMPARE(scratch_.run({"export", "w.espalier", "out.pdf", "--steps", "--worksheet"}).status, 2);
    }

    void slidesOutliveTheTable() {
        QVERIFY(QFile::remove(scratch_.path("w.csv")));
        QCOMPARE(pagesOf("--steps").size(), 4);
        QCOMPARE(scratch_.run({"export", "w.espalier", "out.pdf", "--worksheet"}).status, 1);
    }
};

ESPALIER_TEST(TeachingCommandsTest)
#include "teaching_commands_test.moc"
