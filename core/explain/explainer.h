#pragma once

#include "core/explain/explanation.h"
#include "core/fit/inspector.h"
#include "core/grow/settings.h"

namespace espalier {

// Works out in words and figures what the engine did at one node. Any thread may use it.
class Explainer {
public:
    // The inspector and the ranking are those of the node at `path` in the work's tree.
    Explainer(const Study& study, const Work& work, Path path, Inspector inspector, Ranking ranking);
    static Explainer at(const Study& study, const Work& work, const Path& path, const Watch& watch = {});

    const Ranking& ranking() const { return ranking_; }
    const Node& node() const { return tree_.at(path_); }

    // The test and the figures that its score is worked out from, which give nothing away.
    Explanation counts(const Candidate& candidate) const;
    // The same, then the score line by line: the method's own, with its corrections, or else a bare criterion's.
    Explanation score(const Candidate& candidate, std::optional<Criterion> criterion = {}) const;
    // Why the winner won, and how a tie was broken.
    Explanation choice() const;
    Explanation stop(Stop rule) const;
    // Every candidate's score, then the choice or the rule that stops growth here.
    Explanation all() const;

    // The best few that the analyst's rules allow, in the order of the table so as not to give the ranking away.
    std::vector<const Candidate*> testsToOffer(size_t most = SIZE_MAX) const;
    // Whether the candidate is the winner, or as good.
    bool isBest(const Candidate& candidate) const;

private:
    Explanation branchCounts(const Candidate& candidate) const;
    // Empty unless the method tests attributes as a whole.
    Explanation derivedStatistic(const Candidate& candidate) const;

    SchemaPtr schema_;
    Tree tree_;
    Path path_;
    Settings settings_;
    Sample training_;
    Inspector inspector_;
    Ranking ranking_;
    std::vector<double> classFactors_; // from priors and losses; empty if all are 1
};

// "outlook" for a branch per value, or else "Income ≤ 100".
QString testTitle(const Schema& schema, const Test& test);

} // namespace espalier
