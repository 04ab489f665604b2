#include "core/assess/metrics.h"
#include "core/base/numbers.h"
#include "tests/support/suite.h"
#include "tests/ui/window/driver.h"
#include "ui/document/edits.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/tree_pane.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTableView>

namespace espalier {

class JudgingTabsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<testing::Driver> user_;

    const Marks& marks() const { return user_->shell.treePane().view().marks(); }
    QString text(const QString& label) const { return user_->find<QLabel>(label)->text(); }
    void show(const QString& tab) {
        user_->shell.showTab(tab);
        user_->settle();
    }
    void grow(const QString& table, const QString& target, int leaves = 8) {
        user_->start(table, target, Recipe().with("max-leaves", QString::number(leaves)), 0.3);
        user_->click("growButton");
    }
    void clickHeader(const QString& view, int section) {
        for (QHeaderView* header : user_->find(view)->findChildren<QHeaderView*>())
            if (header->orientation() == Qt::Horizontal)
                QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                                  {header->sectionViewportPosition(section) + 14, 8});
        user_->settle();
    }
    void answer(QMessageBox::StandardButton button) {
        user_->whenAsked([button](QWidget* dialog) { qobject_cast<QMessageBox*>(dialog)->button(button)->click(); });
    }
    static QByteArrayList linesOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll().trimmed().split('\n') : QByteArrayList();
    }
    QString write(const QByteArray& csv) const {
        QFile file(user_->folder.filePath("table.csv"));
        return file.open(QIODevice::WriteOnly) && file.write(csv) ? file.fileName() : QString();
    }

private slots:
    void init() { user_ = std::make_unique<testing::Driver>(); }
    void cleanup() { user_.reset(); }

    void aConfusionCellLightsItsLeaves() {
        grow("credit-train.csv", "Status");
        show("evaluationTab");
        const Metrics metrics = evaluate(user_->document.work().model, *user_->document.study()->validation);
        QCOMPARE(user_->column("evaluationFigures", 1).front(), percentText(*metrics.accuracy, 1));
        auto* table = user_->find<QTableView>("confusion");
        const QAbstractItemModelTester tester(table->model());
        const QPoint badAsGood = table->visualRect(table->model()->index(0, 1)).center();
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, badAsGood);
        user_->settle();
        double wrong = 0;
        for (const Outline::Entry& entry : Outline(user_->document.tree())) {
            QVERIFY(!marks().lit.contains(entry.id) || (entry.node->isLeaf() && entry.node->label == 1));
            wrong += marks().badges.value(entry.id).section(' ', 0, 0).toDouble();
        }
        QCOMPARE(wrong, metrics.confusion[0][1]);
        show("leavesTab");
        QVERIFY(marks().lit.isEmpty());
    }

    void theTestSetStaysSealedUntilItIsOpened() {
        grow("credit-train.csv", "Status");
        show("evaluationTab");
        const QString validation = text("evaluationNote");
        const auto pick = [&](const QString& choice, const QString& file) {
            user_->whenAskedForFile(testing::dataFile(file));
            user_->choose("evaluationRows", choice);
        };
        pick("Seal", "credit-train.csv");
        QVERIFY(user_->message().contains("cannot be sealed"));
        pick("Another", "iris-test.csv");
        QVERIFY2(user_->message().contains("iris-test.csv"), qPrintable(user_->message()));
        pick("Seal", "credit-test.csv");
        pick("Another", "credit-test.csv");
        QVERIFY(user_->message().contains("sealed"));
        answer(QMessageBox::Cancel);
        user_->choose("evaluationRows", "Test set (sealed)");
        QCOMPARE(text("evaluationNote"), validation);
        QCOMPARE(user_->find<QComboBox>("evaluationRows")->currentText(), "Validation rows");

        answer(QMessageBox::Open);
        user_->choose("evaluationRows", "Test set (sealed)");
        QCOMPARE(text("evaluationNote"), "1,336 rows");
        const QString file = user_->folder.filePath("opened.espalier");
        user_->document.save(file);
        user_->settle();
        QVERIFY(openProject(file).source.testOpened);
        pick("Another", "credit-train.csv");
        QCOMPARE(text("evaluationNote"), "3,118 rows");
    }

    void rowsAreFilteredSortedCopiedAndExported() {
        grow("credit-train.csv", "Status");
        user_->clickNode({1});
        show("rowsTab");
        const Node& node = user_->document.selectedNode();
        QCOMPARE(user_->column("rowsTable").size(), node.stats.rows);
        const qsizetype wrong = user_->column("rowsTable", 3).count("wrong");
        QTest::mouseClick(user_->find("errorsOnly"), Qt::LeftButton, {}, {6, user_->find("errorsOnly")->height() / 2});
        user_->settle();
        QVERIFY(wrong > 0);
        QCOMPARE(user_->column("rowsTable", 3), QStringList(wrong, "wrong"));
        const QAbstractItemModelTester tester(user_->find<QTableView>("rowsTable")->model());
        clickHeader("rowsTable", 1);
        QVERIFY(std::ranges::is_sorted(user_->column("rowsTable", 1)));

        const QString first = user_->column("rowsTable").front();
        user_->clickRow("rowsTable", first);
        user_->press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(QApplication::clipboard()->text().section('\n', 1).startsWith(first + "\tbad\tgood\twrong"));
        const QString file = user_->folder.filePath("rows.csv");
        user_->whenAskedForFile(file);
        user_->click("exportRowsButton");
        QCOMPARE(linesOf(file).size(), wrong + 1);
        QVERIFY(linesOf(file).front().startsWith("Row,Status,Predicted,Error,Seniority"));
    }

    void theRuleMergesRangesAndKeepsTextAsText() {
        QByteArray csv = "<b>x</b>,y\n";
        for (int x = 0; x < 90; ++x)
            csv += QByteArray::number(x / 3) + (x >= 30 && x < 60 ? ",%1 & in\n" : ",out\n");
        user_->start(write(csv), "y", Recipe().with("prune", "none"));
        user_->click("growButton");
        show("leavesTab");
        user_->clickRow("leafList", "<b>x</b> > 9.5, ≤ 19.5");
        show("ruleTab");
        user_->click("copyRuleButton");
        QCOMPARE(QApplication::clipboard()->text(), "If <b>x</b> > 9.5, ≤ 19.5 then y is %1 & in.");
    }

    void leavesSortAndFlagAnOverfitTree() {
        grow("credit-train.csv", "Status", 120);
        show("leavesTab");
        QCOMPARE(user_->column("leafList").size(), user_->leaves());
        const qsizetype fading = user_->column("leafList", 6).count("fades");
        QVERIFY(fading > 1 && text("leavesSummary").startsWith(QString::number(fading) + " of"));
        clickHeader("leafList", 2);
        QVERIFY(std::ranges::is_sorted(user_->column("leafList", 2), std::greater(),
                                       [](const QString& rows) { return rows.toDouble(); }));
        const QString file = user_->folder.filePath("leaves.csv");
        user_->whenAskedForFile(file);
        user_->click("exportLeavesButton");
        QCOMPARE(linesOf(file).size(), user_->leaves() + 1);
    }

    void importanceGivesUsageAndTheMeanCost() {
        user_->start("credit-train.csv", "Status");
        user_->clickRow("candidates", "Records");
        user_->press(Qt::Key_Return);
        addRule(
            user_->document,
            {.kind = Rule::Kind::Cost, .attribute = user_->document.schema().requireAttribute("Records"), .amount = 7});
        show("importanceTab");
        QCOMPARE(user_->column("importanceList", 2), QStringList{"100.0%"});
        QVERIFY(text("importanceSummary").endsWith("mean cost of 7."));
        user_->clickRow("importanceList", "Records");
        QCOMPARE(marks().lit.keys(), QList{RootId});
    }

    void thePartitionFollowsTheTreeOnShow() {
        user_->start("iris-train.csv", "Species", Recipe().with("max-leaves", "3"));
        show("partitionTab");
        const auto axes = [&] {
            return QSet{user_->find<QComboBox>("partitionAcross")->currentText(),
                        user_->find<QComboBox>("partitionUp")->currentText()};
        };
        const QSet<QString> petals{"Petal.Length", "Petal.Width"};
        QCOMPARE(axes(), petals);
        user_->click("stepButton");
        const Tree stump = user_->document.tree();
        user_->click("growButton");
        QWidget* plot = user_->find("partitionPlot");
        const auto clickTopRight = [&] {
            QTest::mouseClick(plot, Qt::LeftButton, {}, {plot->width() - 30, 16});
            user_->settle();
        };
        clickTopRight();
        QCOMPARE(user_->document.selection(), (Path{1, 1}));
        user_->document.show({this, stump});
        user_->document.select({});
        user_->settle();
        clickTopRight();
        QCOMPARE(user_->document.selection(), Path{1});
        QCOMPARE(axes(), petals);
    }

    void stabilityMarksNearTiesAndLookingAheadOffersItsFind() {
        user_->start("iris-train.csv", "Species");
        show("stabilityTab");
        QCOMPARE(user_->column("standings").filter("near-tie").size(), 1);

        QByteArray csv = "decoy,a,b,y\n";
        for (int row = 0; row < 200; ++row) {
            const bool odd = row % 2 != row / 2 % 2;
            csv += QString("%1,%2,%3,%4\n")
                       .arg(odd != (row % 5 < 2))
                       .arg(row % 2)
                       .arg(row / 2 % 2)
                       .arg(odd ? "p" : "q")
                       .toUtf8();
        }
        user_->start(write(csv), "y");
        user_->shell.command("lookAhead")->trigger();
        user_->settle();
        QVERIFY2(user_->message().contains("a ≤ 0.5, then b"), qPrintable(user_->message()));
        QVERIFY(user_->column("candidates", 2).at(1).startsWith("★"));
    }

    void aVersionStandsBesideTheTree() {
        grow("sacramento-train.csv", "price", 4);
        show("compareTab");
        for (int time = 0; time < 2; ++time) {
            user_->whenAsked([](QWidget* dialog) { QTest::keyClicks(dialog->findChild<QLineEdit*>(), "R&D\r"); });
            user_->click("keepVersionButton");
        }
        const Tree kept = user_->document.tree();
        user_->clickNode({0});
        user_->press(Qt::Key_P);
        user_->clickRow("rivals", "Version “R&D (2)”");
        user_->click("sideBySideButton");
        QCOMPARE(user_->find<TreeView>("sideTreeView")->scene().tree, kept);
        QCOMPARE(marks().lit.keys(), QList{idOf({0})});
        user_->click("removeVersionButton");
        QCOMPARE(user_->column("rivals").filter("Version").size(), 1);
        show("leavesTab");
        QVERIFY(!user_->find("sideTree")->isVisible());
    }

    void everyTabOutlivesOtherProjects_data() {
        QTest::addColumn<QString>("below");
        QTest::addColumn<QString>("beside");
        QTest::newRow("evaluation") << "evaluationTab"
                                    << "rowsTab";
        QTest::newRow("leaves") << "leavesTab"
                                << "ruleTab";
        QTest::newRow("importance") << "importanceTab"
                                    << "stabilityTab";
        QTest::newRow("partition") << "partitionTab"
                                   << "rowsTab";
        QTest::newRow("compare") << "compareTab"
                                 << "ruleTab";
    }
    void everyTabOutlivesOtherProjects() {
        QFETCH(QString, below);
        QFETCH(QString, beside);
        grow("soybean-train.csv", "Class", 5);
        show(below);
        show(beside);
        user_->start(write("x,y\n1,5\n1,5\n"), "y");
        user_->shell.grab();
        for (const auto& [table, target] :
             {std::pair{"airquality-train.csv", "Ozone"}, {"penguins-train.csv", "species"}}) {
            grow(table, target, 4);
            user_->shell.grab();
            for (const QString& tab : {below, beside})
                QCOMPARE(user_->find(tab)->findChild<QLabel*>("notice")->text(), "");
        }
    }
};

ESPALIER_TEST(JudgingTabsTest)

} // namespace espalier

#include "judging_tabs_test.moc"
