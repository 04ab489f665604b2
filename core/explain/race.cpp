#include "core/explain/race.h"

#include "core/base/error.h"
#include "core/explain/replay.h"
#include "core/search/criteria.h"

namespace espalier {

Tree withStepsInTurn(const Tree& tree) {
    const Outline outline(tree);
    std::vector<int> steps(outline.size(), -1);
    for (int step = 0; const int index : splitOrder(outline))
        steps[index] = step++;
    return outline.rebuilt([&](int index, const NodePtr& node) -> NodePtr {
        if (node->step == steps[index])
            return node;
        auto copy = std::make_shared<Node>(*node);
        copy->step = steps[index];
        return copy;
    });
}

int Race::mostSplits() const {
    int most = 0;
    for (const RaceLane& lane : lanes)
        most = std::max(most, int(lane.impurity.size()) - 1);
    return most;
}

Race race(const Study& study, const Work& work, const std::vector<Recipe>& recipes, int leafLimit, const Watch& watch) {
    const bool numeric = work.schema().isRegression();
    const bool byGini = work.recipe.has("criterion") && work.recipe.value("criterion") == u"gini";
    const auto mass = [&](const Stats& stats) {
        return stats.weight * (numeric ? stats.variance : byGini ? gini(stats.counts) : entropy(stats.counts));
    };
    Race made{{}, numeric ? tr("Variance") : byGini ? tr("Gini") : tr("Entropy")};
    for (const Recipe& recipe : recipes) {
        const Work root =
            Workbench::start(study, recipe.with("max-leaves", QString::number(leafLimit)), work.guidance, watch);
        RaceLane lane{withStepsInTurn(Workbench(study, root, watch).growAll().tree())};
        const Outline outline(lane.tree);
        const Stats& all = outline.node(0).stats;
        double left = mass(all);
        lane.impurity.push_back(left / all.weight);
        for (const int index : splitOrder(outline)) {
            left -= mass(outline.node(index).stats);
            for (const NodePtr& child : outline.node(index).children)
                left += mass(child->stats);
            lane.impurity.push_back(left > 1e-12 * mass(all) ? left / all.weight : 0);
        }
        made.lanes.push_back(std::move(lane));
    }
    return made;
}

} // namespace espalier
