#include "core/assess/score.h"
#include "core/base/numbers.h"
#include "tests/support/suite.h"
#include "tests/ui/window/driver.h"
#include "ui/window/status_line.h"

#include <QLabel>
#include <QLineEdit>

namespace espalier {

using testing::Driver;

// A credit analyst's whole job, by mouse and keys.
class CreditJobTest : public QObject {
    Q_OBJECT

    static constexpr auto Note = "Policy: a record means no loan";

    static void checkGuidanceHolds(Driver& user) {
        const Schema& schema = user.document.schema();
        const Tree& tree = user.document.tree();
        QCOMPARE(user.column("guidance").size(), 5);
        QCOMPARE(user.testedAt({}), "Records");
        QVERIFY(user.leaves() > 3 && user.leaves() <= 10);
        for (const char* barred : {"Marital", "Age"})
            QVERIFY(!std::ranges::count(tree.attributesUsed(), schema.requireAttribute(barred)));
        int incomeCuts = 0;
        for (const Outline::Entry& entry : Outline(user.document.work().grown)) {
            if (!entry.node->split || entry.node->split->test.attribute != schema.requireAttribute("Income"))
                continue;
            for (const Cut& cut : entry.node->split->test.cuts) {
                QCOMPARE(std::fmod(cut.value, 25), 0);
                ++incomeCuts;
            }
        }
        QVERIFY(incomeCuts > 0 || user.document.work().pruned);
        QCOMPARE(tree.at(Overruled).stop, Stop::ByHand);
        QCOMPARE(tree.at(Overruled).label, schema.requireClass("bad"));
        QCOMPARE(tree.at(Overruled).note, Note);
    }

    static void checkPrice(Driver& user) {
        const Study& study = *user.document.study();
        const Model unguided = Workbench::fit(study, user.document.work().recipe).model;
        const double theirs = headlineScore(unguided, *study.validation);
        const double ours = headlineScore(user.document.work().model, *study.validation);
        const StatusLine& status = user.shell.statusLine();
        QCOMPARE(status.part("unguided"),
                 QString("unguided %1, %2 leaves").arg(percentText(theirs, 1)).arg(unguided.tree().leafCount()));
        QVERIFY2(status.part("price").contains((ours < theirs ? "−" : "+") +
                                               QString::number(100 * std::abs(ours - theirs), 'f', 1) + " ± "),
                 qPrintable(status.part("price")));
        user.shell.showTab("compareTab");
        user.settle();
        QCOMPARE(user.column("rivals", 2).front(), percentText(theirs, 1));
        QCOMPARE(user.column("rivals").filter("without").size(), 5);
        QCOMPARE(user.column("rivals", 2).filter("%").size(), user.column("rivals").size());
        QVERIFY(user.find<QLabel>("verdict")->text().contains("the unguided tree"));
        QVERIFY(!user.column("partings").isEmpty());
    }

    static inline const Path Overruled{1, 1};

private slots:
    void guideOverrulePriceRegrowSaveAndReopen() {
        Driver user;
        user.whenAskedForFile(testing::dataFile("credit-train.csv"));
        user.click("openButton");
        user.choose("importTarget", "Status");
        user.whenAskedForFile(testing::dataFile("credit-test.csv"));
        user.click("importValidation");
        user.click("importOpen");
        QCOMPARE(user.document.study()->training.rows->size() + user.document.study()->validation->rows->size(), 4454);
        QCOMPARE(user.shell.statusLine().part("price"), "");

        for (const char* barred : {"Marital", "Age"}) {
            user.clickRow("attributes", barred);
            user.press(Qt::Key_X, Qt::ShiftModifier);
        }
        user.clickRow("candidates", "Records");
        user.press(Qt::Key_F);
        QVERIFY(user.shell.statusLine().part("price").isEmpty() && !user.shell.statusLine().part("unguided").isEmpty());
        user.click("addRuleButton");
        user.choose("kind", "Round");
        user.choose("attribute", "Income");
        user.click("amount");
        user.type("25");
        user.click("ok");
        user.click("setting-max-leaves");
        user.press(Qt::Key_A, Qt::ControlModifier);
        user.type("10");
        user.press(Qt::Key_Return);
        user.click("growButton");
        QCOMPARE(user.leaves(), 10);

        QCOMPARE(user.document.tree().at(Overruled).label, user.document.schema().requireClass("good"));
        user.clickNode(Overruled);
        user.press(Qt::Key_L, Qt::ShiftModifier);
        user.choose("label", "bad");
        user.click("note");
        user.type(Note);
        user.press(Qt::Key_Return);
        user.click("growButton");
        checkGuidanceHolds(user);
        checkPrice(user);
        user.whenAsked([](QWidget* dialog) { QTest::keyClicks(dialog->findChild<QLineEdit*>(), "First draft\r"); });
        user.click("keepVersionButton");

        for (const char* method : {"C4.5", "CART"}) {
            user.choose("method", method);
            user.click("regrowButton");
            checkGuidanceHolds(user);
        }
        checkPrice(user);

        const QString file = user.folder.filePath("credit.espalier");
        user.whenAskedForFile(file);
        user.press(Qt::Key_S, Qt::ControlModifier);
        const QStringList guidance = user.column("guidance");
        const QStringList changes = user.column("rivals", 3);
        user.shell.close();

        Driver again;
        again.whenAskedForFile(file);
        again.click("openButton");
        QCOMPARE(again.document.work().recipe.method(), "cart");
        QCOMPARE(again.column("guidance"), guidance);
        checkGuidanceHolds(again);
        checkPrice(again);
        QCOMPARE(again.column("rivals", 3), changes);
        again.clickRow("rivals", "Version “First draft”");
        again.click("restoreVersionButton");
        QCOMPARE(again.document.work().recipe.method(), "auto");
        checkGuidanceHolds(again);
    }
};

ESPALIER_TEST(CreditJobTest)

} // namespace espalier

#include "credit_job_test.moc"
