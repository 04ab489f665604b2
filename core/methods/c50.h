#pragma once

#include "core/methods/gain_ratio_method.h"

namespace espalier {

// C5.0, release 2.07.
class C50 : public GainRatioMethod {
public:
    C50(const Sample& training, const Settings& settings);

    std::shared_ptr<Method> forFold(const Sample& training) const override;
    // For a later tree of a committee: other weights, and about as many leaves as the first tree has.
    std::shared_ptr<Method> forTrial(Rows reweighted, int firstTreeLeaves) const;
    bool isLaterTrial() const { return leavesPerWeight_ > 0; }

    Stop stopRule(const Stats& stats, int depth, double budget) const override;
    TestRules rulesFor(int attribute) const override;
    Candidate candidate(const TestSearch& search, int attribute) const override;
    Selection select(const NodeData& node, std::span<Candidate> candidates) const override;
    Cut placeCut(int attribute, const Cut& midway) const override;
    Split complete(const NodeData& node, const Candidate& candidate, const Dataset& data,
                   std::span<const int> standIns) const override;
    std::shared_ptr<Pruning> pruning(const Learner& learner) const override;

    // Nominal, with three or more levels in training.
    bool isMultiway(int attribute) const;

protected:
    double leastSide(double knownWeight) const override;
    double alternatives(const Column& column, std::span<const Entry> known, int allowedCuts, Code below,
                        Code above) const override;

private:
    Candidate groupedCandidate(const TestSearch& search, int attribute) const;
    double leavesAllowed(double weight) const;
    bool hasManyLevels(int attribute) const;
    int widthOf(const Candidate& candidate) const;

    double leavesPerWeight_ = 0;
};

// The weight of the training rows that a tree gets wrong is worked out without their smaller fractions.
inline constexpr double C50LeastFraction = 0.01;

} // namespace espalier
