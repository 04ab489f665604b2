#pragma once

#include "core/grow/learner.h"
#include "core/prune/verdict.h"

namespace espalier {

struct PruneJob {
    const Watch& watch;
    std::optional<Sample> validation;
    std::vector<Verdict>* verdicts = nullptr; // if wanted
    std::vector<NodePtr>* raised = nullptr;   // likewise: what takes the node's place at each Raised verdict
};

// How a method's trees are pruned. The answers here are the general ones; a named method overrides some.
// Nothing here changes a pinned node.
class Pruning {
public:
    explicit Pruning(Learner learner) : learner_(std::move(learner)) {}
    virtual ~Pruning() = default;
    static std::shared_ptr<Pruning> of(const Learner& learner);

    const Learner& learner() const { return learner_; }

    // The passes that the method makes before and after any rule.
    virtual Tree collapse(const Tree& grown) const { return grown; }
    virtual Tree finish(const Tree& pruned) const { return pruned; }

    // The recipe's rule, unless that goes by complexity.
    Tree byRule(const Tree& tree, const PruneJob& job) const;

    // For each inner node, the loss saved per leaf by the part of its subtree that goes when it does: infinite if
    // pinned. Values up to `floor` need not be told apart.
    virtual std::vector<double> complexities(const Outline& outline, double floor) const;
    // Prunes the nodes whose complexity is at most the threshold.
    Tree byComplexity(const Tree& tree, double threshold, double floor, const PruneJob& job) const;

    // Error-based pruning, and what methods vary in it.
    virtual Tree byErrorBounds(const Tree& tree, const PruneJob& job) const;
    // The errors that a leaf is charged: an upper confidence bound.
    virtual double errorBound(double weight, double errors) const;
    // The branch whose subtree may take the node's place, or −1.
    virtual int branchToRaise(const Node& node) const;
    // Lighter children of a node are charged together, as one leaf.
    virtual double pooledBelow() const { return 0; }
    // A raised subtree that held less of its parent's weight than this is grown anew under its top test.
    virtual double regrownBelowShare() const { return 0; }

protected:
    static double confidenceBound(double weight, double errors, double z);

private:
    Learner learner_;
};

// What a subtree adds up to, under some rule.
struct SubtreeSums {
    double cost = 0;
    double errors = 0;
    int leaves = 0; // those that hold weight
};

// A rule for the one bottom-up walk.
struct BottomUpRule {
    std::function<double(int index)> leafCost;
    // The two numbers to compare, given the node's already pruned subtree; the node is pruned if the first is no
    // greater.
    std::function<std::pair<double, double>(int index, const SubtreeSums& below)> compare;
    std::function<double(int index)> testCost; // what an inner node adds to its subtree's cost, if anything
    std::function<bool(int index)> overrule;   // decides in place of the comparison, if given
};
Tree pruneBottomUp(const Outline& outline, const BottomUpRule& rule, std::vector<Verdict>* verdicts = nullptr);

// The indices of the nodes, children before parents and branches in order.
std::vector<int> postOrder(const Outline& outline);

} // namespace espalier
