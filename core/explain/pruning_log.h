#pragma once

#include "core/explain/explanation.h"
#include "core/fit/workbench.h"

namespace espalier {

class Pruning;

// What the recipe's rule makes of a grown tree, verdict by verdict.
class PruningLog {
public:
    PruningLog(const Study& study, const Work& work, const Watch& watch = {});

    const std::vector<Verdict>& verdicts() const { return verdicts_; }
    // The tree once that many verdicts are carried out. The first is the grown tree after any first pass of the
    // method's.
    const Tree& treeAfter(int verdictCount) const { return trees_[verdictCount]; }
    // After any last pass too.
    const Tree& result() const { return result_; }
    // Whether it is of C5.0's second pass, and compares the errors added with a budget for the whole tree.
    bool isGlobal(int verdict) const { return verdict >= firstGlobal_; }
    // The last verdict on a node, or −1.
    int verdictAt(const Path& path) const;

    // What a verdict can be worked out from, which does not give it away.
    Explanation facts(int verdict) const;
    Explanation explain(int verdict) const;

private:
    std::shared_ptr<const Pruning> pruning_;
    std::vector<Verdict> verdicts_;
    std::vector<Tree> trees_;
    Tree result_;
    int firstGlobal_ = INT32_MAX;
};

// One side of a verdict: "29" if it is whole, else "0.429".
QString chargeText(double charge);
// What became of the subtree and why, as a sentence.
QString outcomeText(Verdict::Outcome outcome);

} // namespace espalier
