#include "core/assess/follow.h"

#include "core/assess/drift.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/fitted.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace espalier;
using namespace espalier::testing;

class FollowTest : public QObject {
    Q_OBJECT

private slots:
    void anUnknownValueTakesEveryBranch() {
        const Fitted fitted = fitFile(dataFile("weather.csv"), "play", "id3");
        const Schema& schema = *fitted.model().schema;
        const auto level = [&](int attribute, const char* text) {
            return double(schema.attributes[attribute].levels.indexOf(text));
        };
        const Trail trail = follow(fitted.model(), {NotANumber, NotANumber, level(2, "high"), level(3, "TRUE")});
        QCOMPARE(trail.ends.size(), 3);
        QCOMPARE(trail.ends.front().share, 5.0 / 14);
        double yes = 0;
        for (const Trail::End& end : trail.ends)
            yes += end.share * end.answer.probabilities[1];
        QCOMPARE(yes, 4.0 / 14);
        QCOMPARE(trail.answer.probabilities[1], 4.0 / 14);
    }

    void aValueOnTheThresholdGoesLeft() {
        const Fitted fitted = fitText("x,y\n10,A\n20,B\n");
        QCOMPARE(follow(fitted.model(), {15}).ends.front().path, Path{0});
        const std::vector<Alteration> changes = alterations(fitted.model(), {15});
        QCOMPARE(changes.size(), 1);
        QCOMPARE(changes[0].text, "x > 15");
        QCOMPARE(changes[0].value, 20);
    }

    // Against trying every value that the table has.
    void findsTheNearestChanges() {
        for (const char* recipe : {"cart folds=0", "c45"}) {
            const Fitted fitted = fitFile(dataFile("penguins-train.csv"), "species", recipe);
            const Dataset& data = *fitted.study.training.data;
            for (RowId row = 0; row < data.rowCount; row += 23) {
                const RowValues own = valuesOf(data, row);
                const auto labelWith = [&](int attribute, double value) {
                    RowValues values = own;
                    values[attribute] = value;
                    return follow(fitted.model(), values).answer.label;
                };
                const int label = labelWith(0, own[0]);
                const std::vector<Alteration> changes = alterations(fitted.model(), own, &data);
                QVERIFY(std::ranges::is_sorted(changes, {}, &Alteration::size));
                for (const Alteration& change : changes)
                    QVERIFY(labelWith(change.attribute, change.value) == change.answer.label &&
                            change.answer.label != label);
                for (int attribute = 0; attribute < int(own.size()); ++attribute) {
                    const Column& column = *data.attributes[attribute];
                    for (const double value : column.values()) {
                        const auto covers = [&](const Alteration& change) {
                            return change.attribute == attribute &&
                                   (column.field().hasLevels() || std::isnan(own[attribute]) ||
                                    (change.value > own[attribute]) == (value > own[attribute]));
                        };
                        QVERIFY(labelWith(attribute, value) == label || std::ranges::any_of(changes, covers));
                    }
                }
            }
        }
    }

    void fisherMatchesTheTeaTasting() {
        QCOMPARE(fisherTest(3, 4, 1, 4), 34.0 / 70);
        QCOMPARE(fisherTest(0, 4, 4, 4), 2.0 / 70);
        QCOMPARE(fisherTest(500'000, 1'000'000, 500'000, 1'000'000), 1.0);
    }

    void driftIsFoundWhereItIsAndRarelyElsewhere() {
        Random random(1);
        const auto table = [&](double rateOfB, double shareOfC, bool numbers = false) {
            QString csv = "k,y\n";
            for (int row = 0; row < 900; ++row) {
                const int group = random.uniform() < shareOfC ? 2 : int(random.below(2));
                const bool hit = random.uniform() < std::array{0.1, rateOfB, 0.9}[group];
                csv += QChar('a' + group) + QString(numbers ? (hit ? ",7\n" : ",2\n") : (hit ? ",yes\n" : ",no\n"));
            }
            return csv;
        };
        const auto shiftsOf = [](const Model& model, const QString& csv) {
            return driftOf(model, sampleFor(model, csv).data).shifts;
        };
        int alarms = 0;
        for (int round = 0; round < 60; ++round)
            alarms += shiftsOf(fitText(table(0.4, 0.3), "id3").model(), table(0.4, 0.3)).empty() ? 0 : 1;
        QVERIFY(alarms <= 6);

        const Model model = fitText(table(0.4, 0.3), "id3").model();
        std::vector<Shift> shifts = shiftsOf(model, table(0.7, 0.3));
        QCOMPARE(shifts.size(), 1);
        QCOMPARE(shifts[0].path, Path{1});
        QVERIFY(shiftText(*model.schema, shifts[0]).startsWith("“yes” rose"));
        shifts = shiftsOf(model, table(0.4, 0.6));
        QVERIFY(shifts.at(0).kind == Shift::Kind::Share && shifts[0].path == Path{2});
        shifts = shiftsOf(fitText(table(0.4, 0.3, true), "id3").model(), table(0.7, 0.3, true));
        QVERIFY(shifts.at(0).kind == Shift::Kind::Mean && shifts[0].path == Path{1});
    }
};

ESPALIER_TEST(FollowTest)
#include "follow_test.moc"
