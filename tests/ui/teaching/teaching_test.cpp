#include "core/base/random.h"
#include "core/explain/explainer.h"
#include "tests/support/suite.h"
#include "tests/ui/window/driver.h"
#include "ui/document/edits.h"
#include "ui/panels/candidate_panel.h"
#include "ui/teaching/blackboard.h"
#include "ui/teaching/latex.h"
#include "ui/teaching/lesson.h"
#include "ui/teaching/player.h"
#include "ui/theme/look.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/tree_pane.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QRegularExpression>
#include <QSlider>

using namespace espalier;
using testing::Driver;

namespace {

QString labelText(const Driver& user, const QString& name) {
    return user.find<QLabel>(name)->text();
}

QString described(const Driver& user, const QString& name) {
    return user.find(name)->accessibleDescription();
}

// All that playback shows.
QString playbackState(Driver& user) {
    QStringList state{labelText(user, "playbackSentence"), labelText(user, "playbackProgress"),
                      described(user, "pseudocode"),       described(user, "arithmetic"),
                      pathText(user.document.selection()), user.column("playbackQueue").join(',')};
    const TreeView& view = user.shell.treePane().view();
    for (const Outline::Entry& entry : Outline(view.scene().tree))
        state << stopKey(entry.node->stop) + QString::number(entry.node->stats.weight) +
                     QString::number(view.marks().queuePlaces.value(entry.id, -1));
    state << QString::number(view.marks().doomed.size()) << (view.scene().preview ? "preview" : "");
    return state.join('\n');
}

// Those of the teaching panels that a screen reader could not name, or that Tab does not reach.
QStringList namelessControls(const Driver& user) {
    QStringList faulty;
    for (const char* name : {"lessonStrip", "learningDock", "sideBySide", "arithmeticTab", "projectorBar"}) {
        const auto* panel = user.shell.findChild<QWidget*>(name);
        for (QWidget* part : panel != nullptr ? panel->findChildren<QWidget*>() : QWidgetList()) {
            const auto* button = qobject_cast<QAbstractButton*>(part);
            if (!part->isVisible() || !(button != nullptr || part->inherits("QComboBox") || part->inherits("QSlider") ||
                                        part->inherits("QSpinBox") || part->inherits("QAbstractScrollArea")))
                continue;
            const bool named = !part->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty());
            if (!named || (part->focusPolicy() & Qt::TabFocus) == 0)
                faulty << part->objectName() + ' ' + part->metaObject()->className();
        }
    }
    return faulty;
}

void giveAnswer(Driver& user, const QString& option) {
    user.clickRow("exerciseOptions", option);
    user.click("exerciseButton");
}

} // namespace

class TeachingTest : public QObject {
    Q_OBJECT

private slots:
    void arithmeticFollowsTheChosenCandidate() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3"));
        user.shell.showTab("arithmeticTab");
        user.settle();
        QVERIFY(described(user, "arithmetic").contains("g = 0.940 − 0.694 = 0.247"));
        user.clickRow("candidates", "humidity");
        QVERIFY(described(user, "arithmetic").contains("= 0.152"));
        user.choose("arithmeticTopic", "Chi-square");
        user.find<QAction>("copyArithmetic")->trigger();
        QVERIFY(QApplication::clipboard()->text().contains("= 2.800"));
        user.find<QAction>("copyArithmeticLatex")->trigger();
        QVERIFY(QApplication::clipboard()->text().contains(R"(\frac{\left(4 - 2.500\right)^{2}}{2.500})"));

        user.choose("arithmeticTopic", "The method");
        user.press(Qt::Key_Space);
        user.clickNode({0});
        QVERIFY(described(user, "arithmetic").startsWith("A leaf: all its rows agree"));
    }

    void arithmeticGivesThePruningVerdict() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3").with("prune", "pessimistic"));
        user.run("grow");
        user.shell.showTab("arithmeticTab");
        user.clickNode({2});
        user.choose("arithmeticTopic", "Pruning verdict");
        QVERIFY(described(user, "arithmetic").contains("0.429 > 0.299"));
    }

    void typesettingKeepsToItsWidthAndEscapes() {
        Explanation sums;
        sums.heading(R"(R&D <b>50%</b> \ _ {x})" + QString(90, 'w'));
        sums.table({QStringList(30, "a long class"), QStringList(30, "1,234")});
        sums.work("sum", "I = " + sumOfTerms(QStringList(40, "{1,234|5,678}·log_{2}{1|2}")), 1.5e-9);
        for (const double width : {220.0, 400.0}) {
            const Blackboard board(sums, width, 13);
            for (const Blackboard::Strip& strip : board.strips())
                for (const Blackboard::Chalk& chalk : strip.chalk)
                    QVERIFY2(chalk.from.x() + textWidth(chalk.text, chalk.letters) <= width + 0.5,
                             qPrintable(chalk.text));
        }
        const QString latex = explanationLatex(sums);
        QVERIFY(latex.contains(R"(R\&D \textless{}b\textgreater{}50\%)"));
        QVERIFY(latex.contains(R"(\frac{1{,}234}{5{,}678}\cdot \log_{2})"));
        QVERIFY(latex.contains(R"({1.5\cdot 10^{-9}})"));
    }

    void aCountTableWithLongNamesStaysInOnePiece() {
        Explanation sums;
        sums.table({{"", "No further contact", "Outpatient follow-up only", "Readmitted within 30 days", "total"},
                    {"Cardiology and vascular medicine, Geriatric rehabilitation", "1,294", "618", "340", "2,252"}});
        QCOMPARE(Blackboard(sums, 480, 13).strips().size(), 2);
    }

    void steppingBackAndForthReproducesEachState() {
        Driver user;
        user.start("iris-train.csv", "Species", Recipe("id3").with("prune", "pessimistic").with("max-leaves", "6"));
        user.shell.showTab("arithmeticTab");
        const Tree own = user.document.tree();
        user.press(Qt::Key_Comma);
        const Player& player = Player::of(user.shell);
        QStringList states{playbackState(user)};
        while (player.moment() < player.replay()->size() - 1) {
            user.press(states.size() % 2 == 0 ? Qt::Key_Period : Qt::Key_Space);
            QCOMPARE(player.moment(), states.size());
            states << playbackState(user);
        }
        QVERIFY(states.join('\n').contains("the subtree is pruned"));
        QCOMPARE(QStringList(states).removeDuplicates(), 0);
        for (qsizetype moment = states.size() - 2; moment >= 0; --moment) {
            user.click("playbackBack");
            QCOMPARE(playbackState(user), states[moment]);
        }
        for (const int moment : {17, 3, 30, 4, 25}) {
            user.find<QSlider>("historySlider")->setValue(moment);
            user.settle();
            QCOMPARE(playbackState(user), states[moment]);
        }
        user.click("learningDone");
        QCOMPARE(user.document.shownTree(), own);
        QVERIFY(!user.document.isModified());
        QVERIFY(user.find("leftDock")->isVisible() && !user.find("learningDock")->isVisible());
    }

    void playRunsToTheEndAndAnEditEndsIt() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3"));
        Player& player = Player::of(user.shell);
        player.setSpeed(500);
        user.click("historyPlay");
        QTRY_VERIFY(!player.isPlaying());
        QCOMPARE(labelText(user, "playbackSentence"), "Done: 5 leaves.");
        user.click("playbackLeapBack");
        user.click("playbackLeapBack");
        QVERIFY(labelText(user, "playbackSentence").startsWith("It is a leaf"));
        setSetting(user.document, "order", "best");
        user.settle();
        QCOMPARE(player.mode(), Player::Mode::Off);
        QVERIFY(!user.document.visitor());
    }

    void playbackRefusesAHugeTree() {
        Driver user;
        QByteArray table = "x,y\n";
        Random random(1);
        for (int row = 0; row < 12'000; ++row)
            table.append(QByteArray::number(random.uniform(), 'f', 9) + ',' + QByteArray::number(random.uniform()) +
                         '\n');
        user.start(user.write("noise.csv", table), "y",
                   Recipe().with("prune", "none").with("min-leaf", "1").with("max-leaves", "none"));
        user.press(Qt::Key_Period);
        QVERIFY2(user.message().contains("up to 20,000"), qPrintable(user.message()));
        QCOMPARE(Player::of(user.shell).mode(), Player::Mode::Off);
    }

    void exerciseHidesTheAnswerThenMarksIt() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3").with("prune", "pessimistic"));
        user.press(Qt::Key_E);
        QVERIFY(!user.find("candidates")->isVisible());
        QCOMPARE(user.document.attribute(), -1);
        QVERIFY(described(user, "arithmetic").contains("overcast") && !described(user, "arithmetic").contains("0.247"));
        giveAnswer(user, "humidity");
        QVERIFY(labelText(user, "exerciseMark").contains("Not quite"));
        QVERIFY(user.find("candidates")->isVisible() && described(user, "arithmetic").contains("0.247"));
        for (const char* option :
             {"None", "windy", "None", "None", "humidity", "None", "None", "Keep", "Keep", "Keep"}) {
            user.click("exerciseButton");
            QVERIFY(!described(user, "arithmetic").contains("kept"));
            giveAnswer(user, option);
            QVERIFY2(labelText(user, "exerciseMark").contains("Right"), option);
        }
        user.click("exerciseButton");
        QVERIFY(labelText(user, "exerciseQuestion").contains("10 of 11"));
        user.click("exerciseButton");
        QVERIFY(user.shell.candidates().isConcealed());
        user.click("learningDone");
        QVERIFY(user.find("candidates")->isVisible());
    }

    void ordersStepTogether() {
        Driver user;
        const auto* menu = qobject_cast<QMenu*>(user.find<QAction>("orderSideBySide")->associatedObjects().back());
        QVERIFY(!menu->menuAction()->isEnabled());
        user.start("credit-train.csv", "Status");
        QVERIFY(menu->menuAction()->isEnabled());
        user.run("orderSideBySide");
        const auto left = [&](int lane) {
            return described(user, "lane" + QString::number(lane)).section(": ", 1).toDouble();
        };
        const double atRoot = left(0);
        user.press(Qt::Key_Space);
        QVERIFY(left(0) < atRoot && left(0) == left(1) && left(1) == left(2));
        user.press(Qt::Key_G);
        QCOMPARE(user.leaves(), 1);
        user.click("sideBySideFinish");
        QVERIFY(left(2) < left(0) && left(2) <= left(1));
        for (const char* pair : {"Two criteria", "Two methods"}) {
            user.choose("sideBySideSetting", pair);
            user.click("sideBySideStep");
            QVERIFY(left(0) < atRoot && left(1) > 0 && left(1) < atRoot && !user.find("lane2")->isVisible());
        }
        user.click("sideBySideClose");
        QVERIFY(user.find("treeView")->isVisible() && user.find("candidates")->isVisible());
    }

    void projectorModeComesAndGoes() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3"));
        user.press(Qt::Key_F5);
        QVERIFY(user.shell.isFullScreen() && QApplication::font().pixelSize() > UsualFontPixels);
        user.press(Qt::Key_Space);
        QCOMPARE(user.leaves(), 3);
        user.press(Qt::Key_Period);
        QCOMPARE(namelessControls(user), QStringList());
        user.click("learningDone");
        QVERIFY(!user.find("leftDock")->isVisible());
        user.press(Qt::Key_F5);
        QVERIFY(!user.shell.isFullScreen() && QApplication::font().pixelSize() == UsualFontPixels);
        QVERIFY(user.find("leftDock")->isVisible() && user.find("toolbar")->isVisible());
    }

    void thePanelsComeBackAsTheyWere() {
        Driver user;
        user.shell.resize(1280, 720);
        user.start("weather.csv", "play", Recipe("id3"));
        const auto places = [&] {
            QMap<QString, QRect> rects;
            for (const QDockWidget* dock : user.shell.findChildren<QDockWidget*>())
                if (dock->isVisible())
                    rects[dock->objectName()] = dock->geometry();
            return rects.values();
        };
        const QList<QRect> before = places();
        for (const auto& [command, wayBack] : {std::pair{"exercise", Qt::Key_E},
                                               {"exercise", Qt::Key_E},
                                               {"orderSideBySide", Qt::Key_Escape},
                                               {"projector", Qt::Key_F5}}) {
            user.run(command);
            QVERIFY(places() != before);
            user.press(wayBack);
            QTRY_COMPARE_WITH_TIMEOUT(places(), before, 1000);
        }
    }

    void handoutsAreExportedFromTheMenu() {
        Driver user;
        user.start("weather.csv", "play", Recipe("id3"));
        for (const QString command : {"exportSlides", "exportWorksheet", "exportAnswerKey"}) {
            QFile file(user.folder.filePath(command + ".pdf"));
            user.whenAskedForFile(file.fileName());
            user.run(command);
            QVERIFY(file.open(QIODevice::ReadOnly) && file.read(5) == "%PDF-");
        }
    }

    void eachLessonPlaysToItsEnd() {
        const std::vector<Lesson> lessons = builtInLessons();
        QCOMPARE(std::ssize(lessons), 7);
        Driver user;
        user.shell.resize(1280, 720);
        for (const Lesson& lesson : lessons) {
            user.run(lesson.name + "Lesson");
            for (const LessonStep& step : lesson.steps) {
                if (&step != &lesson.steps.front())
                    user.press(Qt::Key_PageDown);
                QCOMPARE(namelessControls(user), QStringList());
                for (const QAbstractButton* button : user.shell.findChildren<QAbstractButton*>())
                    QVERIFY(!button->isVisible() || !button->text().contains("recipe has changed"));
                QCOMPARE(labelText(user, "lessonText"), step.text);
                QCOMPARE(user.message(), QString());
                QCOMPARE(user.document.work().recipe, step.tree.recipe);
                QCOMPARE(user.shell.size(), QSize(1280, 720));
                for (const QString& tab : step.tabs)
                    QVERIFY2(user.find(tab)->isVisible(), qPrintable(tab));
                if (step.view.isEmpty())
                    QCOMPARE(user.document.selection(), step.node);
                else
                    QVERIFY(user.find(step.leaves > 0 ? "sideBySide" : "learningDock")->isVisible());
                // Each figure that the text quotes is one that the engine works out there.
                const QString sums =
                    explanationText(Explainer::at(*user.document.study(), user.document.work(), step.node).all());
                for (const auto& figure : QRegularExpression(R"(\d\.\d{3}|\d+/\d+)").globalMatch(step.text))
                    QVERIFY2(!step.node.empty() || sums.contains(figure.captured()), qPrintable(step.text));
            }
        }
        user.press(Qt::Key_PageUp);
        QCOMPARE(user.leaves(), 4);
        user.click("lessonNext");
        user.click("lessonBack");
        QCOMPARE(user.leaves(), 4);
        user.click("lessonNext");
        user.click("lessonNext");
        QVERIFY(!user.find("lessonStrip")->isVisible() && user.find("leftDock")->isVisible());
    }
};

ESPALIER_TEST(TeachingTest)
#include "teaching_test.moc"
