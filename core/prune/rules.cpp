// The rules that compare two numbers at each node of the bottom-up walk.
#include "core/prune/pruning.h"

#include "core/base/error.h"
#include "core/prune/risk.h"

#include <cmath>

namespace espalier {
namespace {

Tree byReducedError(const Learner& learner, const Outline& outline, const PruneJob& job) {
    if (!job.validation)
        throw UsageError(tr("prune=reduced-error needs held-out rows: give a validation table or a held-out share."));
    // This rule counts errors, whatever cross-validation goes by.
    const Risk risk = Risk(learner.method()).countingErrors();
    const std::vector<double> losses = risk.onOtherRows(outline, *job.validation->data, *job.validation->rows).sums;
    return pruneBottomUp(outline,
                         {[&](int index) { return losses[index]; },
                          [&](int index, const SubtreeSums& below) { return std::pair(losses[index], below.cost); }},
                         job.verdicts);
}

BottomUpRule pessimistic(const Learner& learner, const Outline& outline) {
    return {[](int) { return 0.0; },
            [&](int index, const SubtreeSums& below) {
                const Stats& stats = outline.node(index).stats;
                const auto estimate = [&](double errors) {
                    return (errors + 1) / (stats.weight + learner.schema().classCount());
                };
                const double rate = estimate(below.errors);
                const double spread = stats.weight > 0 ? std::sqrt(std::max(0.0, rate * (1 - rate)) / stats.weight) : 0;
                return std::pair(estimate(errorsOf(stats)), rate + learner.settings().u * spread);
            }};
}

BottomUpRule minimumError(const Learner& learner, const Outline& outline) {
    const auto estimate = [&](int index) {
        const Node& node = outline.node(index);
        const Stats& stats = node.stats;
        const double m = learner.settings().m;
        if (node.isEmpty())
            return 0.0;
        if (learner.schema().isRegression()) {
            const Stats& all = outline.node(0).stats;
            const double shift = m * (all.mean - stats.mean) / (stats.weight + m);
            return (stats.weight * (stats.variance + shift * shift) + m * all.variance) / (stats.weight + m);
        }
        const std::vector<double>& priors = learner.settings().priors;
        const double prior = priors.empty() ? 1.0 / learner.schema().classCount() : priors[node.label];
        return 1 - (stats.counts[node.label] + m * prior) / (stats.weight + m);
    };
    return {[=, &outline](int index) { return outline.node(index).stats.weight * estimate(index); },
            [=, &outline](int index, const SubtreeSums& below) {
                const double weight = outline.node(index).stats.weight;
                return std::pair(estimate(index), weight > 0 ? below.cost / weight : 0);
            }};
}

double testsOn(const NodeData& node, int attribute, TestKind kind) {
    Buffer<Entry> scratch;
    const auto known = knownPart(node.sorted(attribute, scratch));
    double gaps = 0;
    for (size_t i = 1; i < known.size(); ++i)
        gaps += known[i].code != known[i - 1].code ? 1 : 0;
    if (gaps <= 1 || !node.column(attribute).field().hasLevels() || kind == TestKind::Inequality)
        return gaps;
    return kind == TestKind::Equality     ? gaps + 1
           : kind == TestKind::Membership ? std::exp2(std::min(gaps, 1000.0)) - 1
                                          : 1;
}

// The bits that name each inner node's test among those that it could have had.
std::vector<double> bitsOfTests(const Learner& learner, const Outline& outline, const Watch& watch) {
    struct Task {
        int index;
        NodeData data;
        Place place;
    };
    std::vector<double> bits(outline.size());
    std::vector<Task> tasks;
    tasks.push_back({0, learner.nodeData(*learner.training().rows)});
    while (!tasks.empty()) {
        watch.check();
        Task task = std::move(tasks.back());
        tasks.pop_back();
        const Node& node = outline.node(task.index);
        if (node.isLeaf())
            continue;
        task.data.sortAll();
        double tests = 0;
        for (int attribute = 0; attribute < int(learner.schema().attributes.size()); ++attribute)
            if (learner.obstacleTo(attribute, task.place) == Obstacle::None)
                tests += testsOn(task.data, attribute, learner.method().rulesFor(attribute).kind);
        bits[task.index] = std::log2(std::max(tests, 1.0));
        const Division division = route(*node.split, learner.data(), task.data.rows(), Purpose::Growing);
        std::vector<NodeData> parts = task.data.divide(division);
        std::vector<char> heirs(parts.size());
        std::ranges::transform(node.children, heirs.begin(),
                               [](const NodePtr& child) { return char(!child->isLeaf()); });
        task.data.handDownAid(division, parts, heirs, SIZE_MAX);
        for (const int child : outline.children(task.index))
            tasks.push_back({child, std::move(parts[outline[child].branch]),
                             task.place.below(node.split->test.attribute, outline[child].branch)});
    }
    return bits;
}

Tree byDescriptionLength(const Learner& learner, const Outline& outline, const PruneJob& job) {
    const std::vector<double> testBits = bitsOfTests(learner, outline, job.watch);
    const int classCount = learner.schema().classCount();
    const double leafBits = 1 + std::log2(classCount);
    const auto compare = [&](int index, const SubtreeSums& below) {
        const Stats& stats = outline.node(index).stats;
        const double errorBits = std::log2(std::max(stats.weight, 1.0)) + std::log2(std::max(classCount - 1, 1));
        return std::pair(leafBits + errorsOf(stats) * errorBits, below.cost + below.errors * errorBits);
    };
    return pruneBottomUp(outline,
                         {[&](int) { return leafBits; }, compare, [&](int index) { return 1 + testBits[index]; }},
                         job.verdicts);
}

} // namespace

Tree Pruning::byRule(const Tree& tree, const PruneJob& job) const {
    const Outline outline(tree);
    switch (learner_.settings().prune) {
    case PruneRule::ReducedError:
        return byReducedError(learner_, outline, job);
    case PruneRule::Pessimistic:
        return pruneBottomUp(outline, pessimistic(learner_, outline), job.verdicts);
    case PruneRule::MinimumError:
        return pruneBottomUp(outline, minimumError(learner_, outline), job.verdicts);
    case PruneRule::Mdl:
        return byDescriptionLength(learner_, outline, job);
    case PruneRule::ErrorBased:
        return byErrorBounds(tree, job);
    default:
        return tree;
    }
}

} // namespace espalier
