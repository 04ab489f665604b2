// C4.5 as Weka's J48 has it.
#include "core/methods/gain_ratio_method.h"

#include "core/methods/methods.h"
#include "core/prune/pruning.h"
#include "core/prune/risk.h"

#include <algorithm>
#include <numeric>

namespace espalier {
namespace {

class C45Pruning : public Pruning {
public:
    using Pruning::Pruning;

    // From the root down, splits that remove no error go.
    Tree collapse(const Tree& grown) const override {
        const Outline outline(grown);
        std::vector<double> errorsBelow(outline.size());
        for (int index = outline.size() - 1; index > 0; --index) {
            const Node& node = outline.node(index);
            errorsBelow[outline[index].parent] += node.isLeaf() ? errorsOf(node.stats) : errorsBelow[index];
        }
        return outline.collapsed([&](int index) {
            return !outline.node(index).pinned && errorsBelow[index] >= errorsOf(outline.node(index).stats) - 1e-3;
        });
    }
};

class C45 : public GainRatioMethod {
public:
    C45(const Sample& training, const Settings& settings) : GainRatioMethod(training, settings) {
        noteTrainingValues();
        for (const ColumnPtr& column : searchData_->attributes) {
            closeness_.emplace_back(*column, 1e-5);
            allHaveManyLevels_ = allHaveManyLevels_ && hasManyLevels(int(closeness_.size()) - 1);
        }
    }

    std::shared_ptr<Method> forFold(const Sample& training) const override { return makeC45(training, settings_); }

    Stop stopRule(const Stats& stats, int depth, double budget) const override {
        return errorsOf(stats) < Epsilon ? Stop::Pure : Method::stopRule(stats, depth, budget);
    }

    Scoring scoring(const NodeData& node) const override {
        Scoring scoring = GainRatioMethod::scoring(node);
        scoring.absoluteTie = Epsilon;
        return scoring;
    }

    TestRules rulesFor(int attribute) const override {
        return {searchData_->schema->attributes[attribute].hasLevels() ? settings_.nominalTests : TestKind::Inequality};
    }

    Candidate candidate(const TestSearch& search, int attribute) const override {
        const TestKind kind = rulesFor(attribute).kind;
        if (kind == TestKind::Inequality) {
            Candidate found = thresholdCandidate(search, attribute);
            if (found.test && gainOf(found) <= Epsilon)
                found.obstacle = Obstacle::NoGain;
            return found;
        }
        Candidate found = kind == TestKind::Identity ? branchPerLevel(search, attribute, inTraining(attribute))
                                                     : oneAgainstRest(search, attribute);
        if (found.test)
            rateByRatio(search.node(), found);
        return found;
    }

    Selection select(const NodeData& /*node*/, std::span<Candidate> candidates) const override {
        double gains = 0;
        int count = 0;
        for (const Candidate& each : candidates) {
            if (each.isEligible() && (allHaveManyLevels_ || !hasManyLevels(each.attribute))) {
                gains += gainOf(each);
                ++count;
            }
        }
        Selection selection;
        double bestRatio = 0;
        for (int i = 0; i < int(candidates.size()); ++i) {
            Candidate& each = candidates[i];
            if (!each.isEligible())
                continue;
            if (count == 0 || gainOf(each) < gains / count - 1e-3) {
                each.obstacle = Obstacle::BelowAverage;
            } else if (each.score <= Epsilon) {
                each.obstacle = Obstacle::NoGain;
            } else if (each.score > bestRatio + Epsilon) {
                bestRatio = each.score;
                selection.winner = i;
            }
        }
        selection.stop = selection.winner < 0 ? whyNoTest(candidates) : Stop::None;
        return selection;
    }

    Cut placeCut(int attribute, const Cut& midway) const override {
        const double middle = std::midpoint(midway.below, midway.above);
        return Cut::exactly(middle < midway.above ? trainingValueAtMost(attribute, middle) : midway.below);
    }

    std::shared_ptr<Pruning> pruning(const Learner& learner) const override {
        return std::make_shared<C45Pruning>(learner);
    }

protected:
    double leastSide(double knownWeight) const override {
        const double share = 0.1 * knownWeight / searchData_->schema->classCount();
        return share < settings_.minLeaf + Epsilon ? settings_.minLeaf : std::min(share, 25.0);
    }
    const Closeness& closeness(int attribute) const override { return closeness_[attribute]; }

private:
    bool hasManyLevels(int attribute) const {
        return levelCount(attribute) > 0.3 * double(training_.rows->size()) - Epsilon;
    }

    // Chosen by ratio. The level itself is branch 0, and every other level of the training set is branch 1.
    Candidate oneAgainstRest(const TestSearch& search, int attribute) const {
        const ValueCounts values = search.node().countValues(attribute);
        Scoring byRatio = search.scoring();
        byRatio.criterion = Criterion::GainRatio;
        const Scorer scorer(byRatio, search.node().total(), values.missing);
        TwoWay twoWay(values, scorer);
        const Subset single = values.size() < 2 ? Subset() : bestSingleValue(twoWay);
        if (!single.found())
            return search.none(attribute);
        Test test{attribute, TestKind::Equality};
        for (const bool present : inTraining(attribute))
            test.branchOf.push_back(present ? 1 : NoBranch);
        std::vector<int> branchOf(values.size());
        for (int value = 0; value < values.size(); ++value)
            test.branchOf[values.first[value]] = branchOf[value] = 1 - single.inside[value];
        return search.scored(std::move(test), values.counts.grouped(branchOf, 2), values.missing);
    }

    std::vector<Closeness> closeness_;
    bool allHaveManyLevels_ = true;
};

} // namespace

std::shared_ptr<Method> makeC45(const Sample& training, const Settings& settings) {
    return std::make_shared<C45>(training, settings);
}

} // namespace espalier
