#pragma once

#include "core/explain/pruning_log.h"

namespace espalier {

// The inner nodes in the order in which they were split, as indices into the outline. Parents come first.
std::vector<int> splitOrder(const Outline& outline);

// A tree's whole construction as the textbook algorithm would go through it, one line at a time. Where the project's
// tree is unfinished, it goes on as the recipe would. An immutable value: a moment is the same however it is reached.
class Replay {
public:
    enum class Line {
        Start,
        Take,
        Check, // no stop rule holds
        Score,
        Choose,
        Divide,
        Leaf,
        Limit, // the tree is full, and the nodes that still wait become leaves
        Collapse,
        Compare,
        Decide,
        CutByHand,
        End,
    };
    struct Moment {
        Line line;
        int subject; // a node of the grown tree's outline; for Compare and Decide, a verdict
        int stage;   // moments of one stage show one tree
    };

    Replay(const Study& study, const Work& work, const Watch& watch = {});

    int size() const { return int(moments_.size()); }
    const Moment& operator[](int moment) const { return moments_[moment]; }
    // Where the project's own tree stands.
    int present() const { return present_; }
    // The first moment of pruning; the last moment if there is none.
    int firstPruning() const { return firstPruning_; }

    Tree treeAt(int moment) const;
    Path pathAt(int moment) const;
    // The open nodes of treeAt(moment), the next to be taken first.
    std::vector<Path> queueAt(int moment, int most, int* count = nullptr) const;
    // What has just happened.
    QString sentenceAt(int moment) const;
    // "Split 2 of 5", "Verdict 3 of 7".
    QString progressAt(int moment) const;

    // With its grown tree complete.
    const Work& work() const { return work_; }
    // The node of a moment of growth, as it ends up.
    const Node& grownNode(int moment) const { return outline_.node(moments_[moment].subject); }
    // Null unless a rule prunes.
    const std::shared_ptr<const PruningLog>& log() const { return log_; }
    const Verdict* verdictAt(int moment) const;

private:
    void add(Line line, int subject = 0, bool changesTree = false);
    void recordGrowth();
    void recordPruning(const Study& study, const Work& original, const Watch& watch);
    void recordCuts(const Tree& pruned);
    void addTree(Line line, int subject, const Tree& tree);
    bool isDecidedByGuidance(int index) const;

    Work work_;
    Outline outline_;
    QString scoreName_;
    std::vector<Moment> moments_;
    std::vector<int> settledAt_; // by node: the moment at which it is divided or becomes a leaf
    std::vector<int> turn_;      // by node: its place in the order of taking
    std::vector<int> divisions_; // the moments that divide a node
    std::shared_ptr<const PruningLog> log_;
    std::vector<Tree> prunedTrees_; // by moment, from firstPruning_
    int present_ = 0;
    int firstPruning_ = 0;
};

} // namespace espalier
