#pragma once

#include "core/grow/method.h"

namespace espalier {

// What C4.5 and C5.0 share: gains with a penalty for choice, gain ratios, and thresholds at training values.
class GainRatioMethod : public Method {
public:
    static constexpr double Epsilon = 1e-6;

    GainRatioMethod(const Sample& training, const Settings& settings) : Method(training, settings) { unitWeight_ = 1; }

    bool needsSortedRows() const override { return true; }
    Scoring scoring(const NodeData& node) const override;
    std::optional<Choice> shortcut(const TestSearch& /*search*/, std::span<const int> /*attributes*/) const override {
        return std::nullopt;
    }
    void rate(const TestSearch& search, Candidate& candidate) const override;
    QString reasonFor(const Candidate& winner, std::span<const Candidate> candidates) const override;

protected:
    // Call once searchData_ is final.
    void noteTrainingValues();
    int levelCount(int attribute) const { return levelCounts_[attribute]; }
    const std::vector<bool>& inTraining(int attribute) const { return (*inTraining_)[attribute]; }
    double trainingValueAtMost(int attribute, double value) const;

    // The best threshold by gain, with the penalty for having had a choice of them.
    Candidate thresholdCandidate(const TestSearch& search, int attribute) const;
    // How many alternatives the penalty is for.
    virtual double alternatives(const Column& column, std::span<const Entry> known, int allowedCuts, Code below,
                                Code above) const;
    virtual double leastSide(double knownWeight) const = 0;
    virtual const Closeness& closeness(int attribute) const;

    // Sets the score and figures. The penalty comes off the gain.
    static void rateByRatio(const NodeData& node, Candidate& candidate, double penalty = 0, double alternatives = 0);
    static double gainOf(const Candidate& candidate) { return candidate.figure(Figure::Gain).value_or(0); }

private:
    Scorer thresholdScorer(const TestSearch& search, int attribute) const;
    void rateThreshold(const NodeData& node, Candidate& candidate, std::span<const Entry> known, const Scorer& scorer,
                       Code below, Code above) const;

    std::shared_ptr<const std::vector<std::vector<bool>>> inTraining_;
    std::vector<int> levelCounts_;
};

} // namespace espalier
