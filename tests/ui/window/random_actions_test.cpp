#include "tests/support/suite.h"
#include "tests/ui/window/driver.h"

#include "core/base/random.h"
#include "ui/tree_view/tree_view.h"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QRegularExpression>
#include <QTabBar>
#include <QTimer>

using namespace espalier;

class RandomActionsTest : public QObject {
    Q_OBJECT

    // What is wrong, if anything.
    static QString fault(const Document& document) {
        if (!document.isOpen())
            return {};
        if (!document.shownTree().find(document.selection()))
            return "the selection is not in the tree";
        const auto isUnsound = [&](const Node& node, const Place& place) {
            double below = 0;
            for (const NodePtr& child : node.children)
                below += child->stats.weight;
            return !node.isLeaf() && (std::abs(below - node.stats.weight) > 1e-6 ||
                                      document.work().guidance.ruleAgainst(node.split->test.attribute, place));
        };
        return topmostWhere(Outline(document.tree()), isUnsound).empty() ? "" : "a node breaks a rule or loses rows";
    }

private slots:
    void nothingBreaksWithJobsInFlight() {
        testing::Driver driver;
        driver.start("penguins-train.csv", "species", Recipe().with("repeats", "1").with("folds", "3"), 0.3);
        QTimer dismisser;
        connect(&dismisser, &QTimer::timeout, [] {
            if (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
            else if (QWidget* dialog = QApplication::activeModalWidget())
                dialog->close();
        });
        dismisser.start(5);

        constexpr std::array Keys{Qt::Key_Down,  Qt::Key_Down,  Qt::Key_Right, Qt::Key_Up, Qt::Key_Return,
                                  Qt::Key_Space, Qt::Key_Space, Qt::Key_2,     Qt::Key_G,  Qt::Key_L,
                                  Qt::Key_P,     Qt::Key_F,     Qt::Key_X,     Qt::Key_C};
        Random random(qEnvironmentVariableIntValue("ESPALIER_SEED"));
        size_t longestHistory = 0;
        for (int turn = 0; turn < 2000; ++turn) {
            const uint32_t kind = random.below(10);
            if (kind < 5) {
                const Outline outline(driver.document.shownTree());
                if (kind == 0)
                    driver.document.select(outline.path(int(random.below(outline.size()))));
                QTest::keyClick(driver.shell.findChild<TreeView*>(), Keys[random.below(Keys.size())]);
            } else if (kind < 9) {
                const QList<QAction*> actions = driver.shell.findChildren<QAction*>();
                QAction* action = actions[random.below(uint32_t(actions.size()))];
                if (!action->text().remove('&').contains(QRegularExpression("Quit|Close|Print")))
                    action->trigger();
            } else {
                const QList<QTabBar*> bars = driver.shell.findChildren<QTabBar*>();
                QTabBar* bar = bars[random.below(uint32_t(bars.size()))];
                bar->setCurrentIndex(int(random.below(bar->count())));
            }
            QTest::qWait(int(random.below(2)));
            QVERIFY2(fault(driver.document).isEmpty(), qPrintable(fault(driver.document)));
            QVERIFY(driver.document.isOpen());
            longestHistory = std::max(longestHistory, driver.document.steps().size());
        }
        QVERIFY(longestHistory > 20);
    }
};

ESPALIER_TEST(RandomActionsTest)
#include "random_actions_test.moc"
