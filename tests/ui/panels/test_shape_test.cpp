#include "core/base/random.h"
#include "tests/support/suite.h"
#include "ui/panels/test_shape.h"
#include "ui/plots/histogram.h"

#include <QTest>

namespace espalier {

class TestShapeTest : public QObject {
    Q_OBJECT

    const Field number_{"x"};
    const Field category_{"c", ColumnType::Nominal, {"a", "b", "c", "d", "unseen"}};
    const std::vector<int> present_{0, 1, 2, 3};

    static Histogram histogramOf(const std::vector<double>& values) {
        Profile profile{values, CountTable(0, 3)};
        for (size_t count = 0; count < values.size(); ++count)
            profile.counts.append(std::vector<double>{1, 1, 1});
        return Histogram::of(profile);
    }

private slots:
    void cutsMakeEveryNumericKind() {
        TestShape shape(0, number_);
        QVERIFY(!shape.test());
        shape.sendMissing(TestShape::OwnBranch);
        QCOMPARE(shape.test(), Test::isMissing(0, number_));
        shape.addCut(5);
        shape.sendMissing(1);
        QCOMPARE(shape.test()->kind, TestKind::Inequality);
        shape.addCut(2);
        QCOMPARE(shape.test()->kind, TestKind::Partition);
        QCOMPARE(shape.test()->missingBranch, 2); // still with the values above 5
        shape.moveCut(0, 7);
        QCOMPARE(shape.test()->cuts.front().value, 2);
        shape.joinEnds(true);
        QCOMPARE(shape.test()->kind, TestKind::Membership);
        QCOMPARE(shape.test()->branchOf, (std::vector{0, 1, 0}));
    }

    void chipsMakeEveryNominalKind() {
        TestShape shape(0, category_);
        shape.moveLevel(3, 1, present_);
        QCOMPARE(shape.test()->kind, TestKind::Equality);
        shape.moveLevel(2, 1, present_);
        QCOMPARE(shape.test()->kind, TestKind::Membership);
        shape.moveLevel(1, 2, present_);
        QCOMPARE(shape.test()->kind, TestKind::Partition);
        shape.separateLevels(present_);
        QCOMPARE(shape.test()->kind, TestKind::Identity);
        QCOMPARE(shape.test()->branchOf, (std::vector{0, 1, 2, 3, NoBranch}));
    }

    void anySequenceOfMovesGivesASoundTest() {
        Random random(3);
        TestShape numeric(0, number_);
        TestShape nominal(0, category_);
        for (int turn = 0; turn < 2000; ++turn) {
            const int cuts = int(numeric.known().cuts.size());
            if (cuts == 2 && random.below(2))
                numeric.joinEnds(true);
            else if (cuts > int(random.below(5)))
                numeric.removeCut(int(random.below(cuts)));
            else
                numeric.addCut(random.below(10));
            nominal.moveLevel(int(random.below(4)), int(random.below(nominal.known().branchCount + 1)), present_);
            for (const auto& [shape, field] : {std::pair{&numeric, &number_}, {&nominal, &category_}}) {
                if (random.below(4) == 0)
                    shape->sendMissing(int(random.below(shape->known().branchCount + 2)) - 2);
                if (const auto test = shape->test()) {
                    test->check(*field);
                    QCOMPARE(TestShape(*test, *field, true).test(), test);
                }
            }
        }
    }

    void aHistogramHoldsEveryRow() {
        for (const std::vector<double>& values : std::vector<std::vector<double>>{{1, 2, 3},
                                                                                  {1e-9, 3e-9},
                                                                                  {1.2e308, 1.6e308},
                                                                                  {1700000001, 1700000002},
                                                                                  {1, 1.0000000000000002},
                                                                                  {-5, 0.1, 0.2, 1e6}}) {
            const Histogram histogram = histogramOf(values);
            QCOMPARE(histogram.bars.total()[WeightCell], values.size());
            QVERIFY(histogram.bars.size() <= 64);
        }
    }

    void cutsSnapToRoundValuesThatDivideTheRows() {
        const Histogram histogram = histogramOf({6, 7, 51, 98, 103, 300});
        QCOMPARE(histogram.roundCut(98.4, 2, 0), 100);
        QCOMPARE(histogram.roundCut(93.8, 2, 0), 95);
        QCOMPARE(histogram.roundCut(111, 2, 25), 100);
        QCOMPARE(histogram.roundCut(299, 2, 25), std::nullopt);
        QCOMPARE(histogramOf({0.1, 0.2, 0.5}).roundCut(0.31, 0.02, 0), 0.3);
    }
};

ESPALIER_TEST(TestShapeTest)

} // namespace espalier

#include "test_shape_test.moc"
