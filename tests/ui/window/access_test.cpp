// The window by keyboard, by screen reader and on a small screen.
#include "tests/support/suite.h"
#include "tests/ui/window/driver.h"
#include "ui/theme/look.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QTextBrowser>

namespace espalier {

using testing::Driver;

class AccessTest : public QObject {
    Q_OBJECT

    static bool isControl(const QWidget* widget) {
        const bool isQts = widget->objectName().startsWith("qt_") || widget->inherits("QLineEditIconButton") ||
                           widget->inherits("QTableCornerButton") || widget->parent()->inherits("QTabBar");
        return widget->isVisible() && !isQts && !widget->focusProxy() &&
               ((widget->focusPolicy() & Qt::TabFocus) || qobject_cast<const QAbstractButton*>(widget));
    }
    static QString described(const QWidget* widget) {
        return widget->metaObject()->className() + (' ' + widget->objectName());
    }
    static QString unnamed(const QWidget& window) {
        QStringList found;
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            if (isControl(widget) && widget->accessibleName().isEmpty() && (!button || button->text().isEmpty()))
                found << described(widget);
        }
        return found.join(", ");
    }
    static void startBoosted(Driver& user) {
        user.start("credit-train.csv", "Status", Recipe("c50").with("trials", "2"), 0.3);
        user.run("regrow");
    }

private slots:
    void everyControlHasAName() {
        Driver user;
        QCOMPARE(unnamed(user.shell), "");
        startBoosted(user);
        user.run("find");
        user.visitTabs([&](const QString&) { QCOMPARE(unnamed(user.shell), ""); });
        for (const char* command :
             {"changeTable", "export", "addRule", "describeLeaf", "keys", "openManual", "scoreTable"}) {
            if (command == QStringLiteral("scoreTable"))
                user.whenAskedForFile(testing::dataFile("credit-test.csv"));
            user.run(command);
            QDialog* dialog = user.shell.findChildren<QDialog*>(Qt::FindDirectChildrenOnly).back();
            QVERIFY2(dialog->isVisible(), command);
            QCOMPARE(unnamed(*dialog), "");
            dialog->reject();
            user.settle();
        }
    }

    void tabReachesEveryControl() {
        Driver user;
        startBoosted(user);
        user.visitTabs([&](const QString& tab) {
            QSet<const QWidget*> reached;
            while (!reached.contains(QApplication::focusWidget())) {
                reached << QApplication::focusWidget();
                QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            }
            for (const QWidget* widget : user.find(tab)->findChildren<QWidget*>()) {
                // Within a group of choices the arrow keys do the rest.
                const auto* button = qobject_cast<const QAbstractButton*>(widget);
                if (isControl(widget) && widget->isEnabled() && !(button && button->group()))
                    QVERIFY2(reached.contains(widget), qPrintable(described(widget)));
            }
        });
    }

    void tabGoesFromATabsNameIntoItsPageAndF6FromPanelToPanel() {
        Driver user;
        startBoosted(user);
        user.run("show-rowsTab");
        user.press(Qt::Key_Tab);
        QVERIFY(user.find("rowsTab")->isAncestorOf(QApplication::focusWidget()));
        user.press(Qt::Key_F6);
        QCOMPARE(QApplication::focusWidget(), user.find("treeDockBar"));
        for (int turn = 0; turn < 3; ++turn)
            user.press(Qt::Key_F6, Qt::ShiftModifier);
        QCOMPARE(QApplication::focusWidget(), user.find("treeView"));
    }

    void everyCommandHasAKeyOrIsInTheMenuBar() {
        const Driver user;
        QList<QAction*> listed = user.shell.menuBar()->actions();
        for (int index = 0; index < listed.size(); ++index)
            if (const QMenu* menu = QMenu::menuInAction(listed[index]))
                listed << menu->actions();
        for (QAction* action : user.shell.actions())
            if (!action->text().isEmpty())
                QVERIFY2(listed.contains(action) || !action->shortcut().isEmpty(), qPrintable(action->objectName()));
    }

    void aListIsSortedFromItsMenu() {
        Driver user;
        startBoosted(user);
        user.run("show-rowsTab");
        QContextMenuEvent key(QContextMenuEvent::Keyboard, {9, 9}, {9, 9});
        QApplication::sendEvent(user.find("rowsTable"), &key);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu);
        menu->setActiveAction(menu->actions()[1]);
        QTest::keyClick(menu, Qt::Key_Return);
        user.settle();
        QVERIFY(std::ranges::is_sorted(user.column("rowsTable", 1)));
    }

    void aNarrowToolbarLeavesOutWholeGroups() {
        Driver user;
        user.start("weather.csv", "play");
        for (const int width : {1100, 960, 820, 1280}) {
            user.shell.resize(width, 600);
            user.settle();
            QVERIFY(user.find("exportButton")->isVisible() && user.find("method")->isVisible());
            QCOMPARE(user.find("setting-criterion")->isVisible(), width == 1280);
            QVERIFY(user.shell.command("depthFirst")->isVisible());
        }
    }

    void aFloatingPanelOffersItsWayBack() {
        Driver user;
        user.start("weather.csv", "play");
        auto* dock = user.find<QDockWidget>("candidatesDock");
        QVERIFY(!user.find("candidatesDockBack")->isVisible());
        dock->setFloating(true);
        QVERIFY(user.find("candidatesDockBack")->isVisible());
        user.click("candidatesDockBack");
        QVERIFY(!dock->isFloating());
        QVERIFY(dock->y() < user.find("nodeDock")->y());
    }

    void aChangeOfThemeReachesHiddenTabsToo() {
        Driver user;
        user.start("weather.csv", "play");
        user.run("show-settingsTab");
        user.run("show-attributesTab");
        for (const Theme* theme : {&Theme::night(), &Theme::light()}) {
            user.run("dark");
            for (const char* name : {"attributeFilter", "setting-max-depth", "stepButton", "history"})
                QTRY_COMPARE(user.find(name)->palette().color(QPalette::Text), theme->text);
            QCOMPARE(user.find("stepButton")->grab().toImage().pixelColor(6, 6), theme->panel);
        }
    }

    void theManualShowsEveryPageAndFollowsLinks() {
        Driver user;
        user.press(Qt::Key_F1);
        auto* contents = user.find<QListWidget>("manualContents");
        auto* page = user.find<QTextBrowser>("manualPage");
        QCOMPARE(contents->currentItem()->text(), "Tutorial");
        QTest::keyClick(page, Qt::Key_Tab);
        QTest::keyClick(page, Qt::Key_Return);
        QCOMPARE(contents->currentItem()->data(Qt::UserRole).toUrl().fileName(), "tables.md");
        QVERIFY(contents->count() > 10);
        QTest::keyClick(contents, Qt::Key_Home);
        for (int row = 0; row < contents->count(); ++row) {
            QCOMPARE(page->toPlainText().section('\n', 0, 0), contents->item(row)->text());
            QTest::keyClick(contents, Qt::Key_Down);
        }
    }

    void recentFilesAreOfferedWhileTheyExist() {
        Driver first;
        const QString kept = first.folder.filePath("kept.espalier");
        const QString gone = first.folder.filePath("gone.espalier");
        first.start("weather.csv", "play");
        first.press(Qt::Key_Space);
        for (const QString& file : {kept, gone}) {
            first.document.save(file);
            first.settle();
        }
        QVERIFY(QFile::remove(gone));
        Driver user;
        user.click("recent0");
        QCOMPARE(user.document.path(), kept);
        QCOMPARE(user.leaves(), first.leaves());
    }
};

ESPALIER_TEST(AccessTest)

} // namespace espalier

#include "access_test.moc"
