#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace espalier::testing;

class InspectTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    // "name type missing distinct" for each column.
    QString columnsOf(const QStringList& options) const {
        const Outcome outcome = scratch_.run(QStringList{"inspect", "t.csv", "--json"} + options);
        QStringList columns;
        for (const auto& column : outcome.json()["columns"].toArray())
            for (const char* key : {"name", "type", "missing", "distinct"})
                columns << column.toObject()[key].toVariant().toString();
        return outcome.status == 0 ? columns.join(' ') : outcome.err;
    }

private slots:
    void takesEveryReadingOption() {
        scratch_.write("t.csv", "a^b^c^d^e^f\nkg^day^size^region^odd^x\n-^-^-^-^-^-\n"
                                "1,234^01/02/2024^S, slim^NA^\xBF^1\n-9^02/01/2024^L^eu^no^2\n2^01/02/2024^L^EU^no^3\n"
                                "9^^^^^\n");
        QCOMPARE(columnsOf({"--encoding",
                            "windows-1250",
                            "--separator",
                            "^",
                            "--header-row",
                            "2",
                            "--units-row",
                            "yes",
                            "--totals-row",
                            "yes",
                            "--decimal",
                            "comma",
                            "--date-order",
                            "mdy",
                            "--missing-token=-9",
                            "--missing-token",
                            "odd=no",
                            "--real-token",
                            "region=NA",
                            "--merge-case",
                            "region",
                            "--ordinal",
                            "size=S\\, slim,M,L",
                            "--type",
                            "x=ignore"}),
                 "kg numeric 1 2 day date 0 2 size ordinal 0 3 region nominal 0 2 odd nominal 2 1");
    }

    void printsNotesApartFromTheResult() {
        scratch_.write("t.csv", "region,y\nNA,1\nEU,2\n");
        const Outcome outcome = scratch_.run({"inspect", "t.csv"});
        QVERIFY(outcome.out.startsWith("2 rows") && !outcome.out.contains("--real-token"));
        QVERIFY(outcome.err.contains("--real-token region=NA"));
        QCOMPARE(scratch_.run({"inspect", "t.csv", "--json"}).json()["notes"].toArray().size(), 1);
    }

    void tellsBadDataFromAWrongCall() {
        scratch_.write("t.csv", "x,y\n1,a\n2\n");
        QCOMPARE(scratch_.run({"inspect", "t.csv"}).status, 1);
        for (const QString option : {"--type=x=text", "--ordinal=x", "--ordinal=x=a,a", "--separator=ab", "--decimal=;",
                                     "--date-order=ymd", "--header-row=-1", "--real-token=NA"})
            QCOMPARE(scratch_.run({"inspect", "t.csv", option}).status, 2);
    }
};

ESPALIER_TEST(InspectTest)
#include "inspect_test.moc"
