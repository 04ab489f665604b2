#include "core/fit/workbench.h"
#include "core/io/read_table.h"
#include "tests/support/suite.h"
#include "tests/ui/diagram/made_trees.h"
#include "ui/pictures/report.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace espalier;

namespace {

QString reportSection(const QString& html, const QString& id) {
    return html.section("<section id=\"" + id + "\">", 1).section("</section>", 0, 0);
}

// The cells of the first table row that starts so.
QStringList reportRow(const QString& html, const QString& first) {
    QString row = html.section("<tr><td>" + first + "</td>", 1).section("</tr>", 0, 0);
    return row.replace(QRegularExpression("<[^>]*>"), "|").split('|', Qt::SkipEmptyParts);
}

} // namespace

class ReportTest : public QObject {
    Q_OBJECT

    Study study_;
    Work work_;

private slots:
    void initTestCase() {
        const Table table = readText("x,who,y\n1,ann,</script>\n2,bob,</script>\n3,cyd,</script>\n4,dee,R&D %2\n"
                                     "7,eve,R&D %2\n8,fay,R&D %2\n9,gus,R&D %2\n")
                                .table;
        const Sample all = Sample::usable(Dataset::forLearning(table, "y"));
        study_ = {all, all.with(all.rows->where([](size_t position) { return position >= 3; }))};
        Guidance guidance({{Rule::Kind::Forbid, 1}});
        work_ = Workbench::start(study_, Recipe().with("prune", "none").with("min-leaf", "1"), guidance);
        work_ = Workbench(study_, work_).split({}, Test::inequality(0, Cut::exactly(5)));
        work_ = Workbench(study_, work_).makeLeaf({0}, -1, {}, "<i>policy</i>");
    }

    void holdsTheFiguresOfTheTree() {
        const QString html = reportHtml(work_, study_, {});
        QCOMPARE(reportRow(reportSection(html, "leaves"), "x ≤ 5"),
                 (QStringList{"&lt;/script&gt;", "4", "75%", "1", "0%"}));
        QCOMPARE(reportRow(reportSection(html, "evaluation"), "Accuracy"), (QStringList{"85.7%", "75.0%"}));
        QCOMPARE(reportRow(reportSection(html, "evaluation"), "R&amp;D %2"), (QStringList{"1", "3", "75%", "100%"}));
        QVERIFY(reportSection(html, "guidance").contains("&lt;i&gt;policy&lt;/i&gt;"));
        QVERIFY(reportSection(html, "guidance").contains("the unguided tree"));
        QCOMPARE(reportRow(reportSection(html, "recipe"), settingInfo("prune").label).value(0), "none");
        const QString nodes = html.section("id=\"nodes\">", 1).section("</script>", 0, 0);
        QCOMPARE(QJsonDocument::fromJson(nodes.toUtf8()).array().size(), 3);
    }

    void holdsNoRowsAndLoadsNothing() {
        QString html = reportHtml(work_, study_, {.title = "</title><img>"});
        QCOMPARE(html.count("</script>"), 2);
        html.remove("xmlns=\"http://www.w3.org/2000/svg\"");
        QCOMPARE(QRegularExpression("\\b(ann|bob|cyd|gus)\\b|http:|https:|src=|url\\(|@import|<img|<i>")
                     .match(html)
                     .captured(),
                 QString());
    }

    void saysSoWithoutItsTable() {
        const QString html = reportHtml(work_, std::nullopt, {});
        QVERIFY(reportSection(html, "evaluation").contains("not evaluated"));
        QCOMPARE(reportRow(reportSection(html, "leaves"), "x &gt; 5"), (QStringList{"R&amp;D %2", "3", "100%"}));
    }

    void aLargeTreeIsCutToItsHeaviestNodes() {
        const QString html = reportTreeHtml(testing::madeScene({.splits = 4000}), {}, {});
        QVERIFY(html.contains("only the 5,001 nodes"));
        const QJsonArray nodes =
            QJsonDocument::fromJson(html.section("id=\"nodes\">", 1).section("</script>", 0, 0).toUtf8()).array();
        QCOMPARE(nodes.size(), 5001);
        QCOMPARE(nodes[0]["foot"], "+4,001 leaves");
    }
};

ESPALIER_TEST(ReportTest)
#include "report_test.moc"
