#pragma once

#include "core/assess/comparison.h"
#include "core/fit/work.h"

// What the analyst's guidance costs, against the trees that the same recipe gives without it.
namespace espalier {

// The rows that judge: those held out, or for want of any the training rows.
const Sample& judgingRows(const Study& study);

// Another model, seen from a reference.
struct Contrast {
    Model model;
    ScoreGap gap;
    int leaves = 0;
    int extraLeaves = 0; // against the reference
    std::vector<Path> partings;

    bool isSame() const { return partings.empty() && gap.change() == 0; }
};
Contrast contrast(const Model& reference, const Model& other, const Sample& sample, const Watch& watch = {});

// The recipe grown and pruned with no guidance.
Model unguidedModel(const Study& study, const Recipe& recipe, const Watch& watch = {});
// What Regrow would give.
Model regrownModel(const Study& study, const Work& work, const Watch& watch = {});

struct RulePrice {
    Contrast without; // the tree regrown without the rule, seen from the tree regrown with all of them
    // Pins further down hold the rule's node in place, so they are dropped along with it. This counts them.
    int alsoDropped = 0;
};
// `rule` indexes the guidance, and `regrown` is regrownModel's.
RulePrice priceOfRule(const Study& study, const Work& work, const Model& regrown, size_t rule, const Watch& watch = {});

struct Price {
    Contrast unguided;            // seen from the work's own model
    Contrast regrown;             // likewise; the same, unless the tree is unfinished or was pruned by hand
    std::vector<RulePrice> rules; // one for each rule of the guidance
};
// It grows a tree for each rule, and two more.
Price priceOf(const Study& study, const Work& work, const Watch& watch = {});

// A sentence or two on how the reference ("Your tree") fares against the other, which `name` calls "the unguided tree".
QString verdictText(const Contrast& contrast, const QString& name);
// The same for RulePrice::without.
QString droppingText(const Contrast& without);

} // namespace espalier
