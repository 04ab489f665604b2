#include "core/fit/revision.h"

#include "core/base/parallel.h"
#include "core/fit/spare_nodes.h"
#include "core/grow/growth.h"
#include "core/grow/turns.h"
#include "core/search/tuning.h"

#include <atomic>

namespace espalier {
namespace {

// Each level that is kept costs a copy of the rows.
constexpr int DeepestKept = 20;
// A smaller node is counted again about as quickly as its tables are read.
constexpr size_t FewestRowsCounted = 48;

// A node of the next tree.
struct Sprig {
    NodePtr* slot = nullptr;
    const Node* parent = nullptr;
    Place place;
    std::shared_ptr<KeptNode> kept;
    NodePtr old; // the earlier tree's node that had the same rows but for `added`
    Rows added;
    const Node* pin = nullptr;                // the pinned test that stands here
    std::shared_ptr<const SpareNodes> spares; // without `old`: what its children may turn out to be
    std::shared_ptr<Node> node;
    std::optional<Candidate> candidate;

    bool isAffected() const { return !old || !added.empty(); }
};
using Sprigs = std::vector<Sprig>;

const Node* pinnedTest(const NodePtr& node) {
    return node && node->pinned && !node->isLeaf() ? node.get() : nullptr;
}

Turn<const Path&> turnOfSprig(const Sprig& sprig) {
    return {sprig.node->priority, sprig.place.depth(), sprig.parent ? sprig.parent->step : -1, sprig.place.path};
}

class Reviser {
public:
    Reviser(const Learner& learner, RowId firstNew, const Watch& watch)
        : learner_(learner), settings_(learner.settings()), watch_(watch), firstNew_(firstNew),
          limited_(settings_.limitsTreeSize()), keepsCounts_(keepsCounts(learner.data())),
          placeMatters_(std::ranges::any_of(learner.guidance().rules(), [](const Rule& rule) {
              return rule.pins() || rule.scope.hasPath() || rule.kind == Rule::Kind::Before;
          })) {
        for (const ColumnPtr& column : learner.data().attributes)
            mostCodes_ = std::max<size_t>(mostCodes_, column->codeCount());
    }

    Revision run(Sprig root) {
        NodePtr result;
        root.slot = &result;
        describe(root);
        Sprigs sprigs = belowPins(std::move(root));
        if (limited_)
            growInTurn(std::move(sprigs));
        else
            growInWaves(std::move(sprigs));
        if (!limited_ && (reshaped_ || settings_.order == Order::Best || step_ > 0))
            renumber(result);
        return {learner_.guidance().marked(Tree(result)), searched_};
    }

private:
    void describe(Sprig& sprig) const {
        if (sprig.isAffected() || sprig.old->isEmpty()) {
            sprig.node = learner_.describe(sprig.kept->data, sprig.parent);
        } else {
            sprig.node = std::make_shared<Node>();
            sprig.node->stats = sprig.old->stats;
            learner_.decide(*sprig.node, sprig.parent);
        }
        *sprig.slot = sprig.node;
    }

    // Pinned tests stay, and take the first steps in the order that they had.
    Sprigs belowPins(Sprig root) {
        Sprigs below;
        std::vector<Node*> pinned;
        for (Sprigs waiting{std::move(root)}; !waiting.empty();) {
            watch_.check();
            Sprig sprig = std::move(waiting.back());
            waiting.pop_back();
            if (!sprig.pin) {
                below.push_back(std::move(sprig));
                continue;
            }
            sprig.candidate = learner_.assess(sprig.kept->data, sprig.pin->split->test);
            sprig.candidate->approximate = sprig.pin->split->approximate;
            std::ranges::move(split(sprig), std::back_inserter(waiting));
            Node& node = *pinned.emplace_back(sprig.node.get());
            node.pinned = true;
            node.priority = sprig.pin->priority;
            node.step = sprig.pin->step;
            size_.add(Fork::of(node));
        }
        std::ranges::stable_sort(pinned, {}, &Node::step);
        for (Node* node : pinned)
            node->step = step_++;
        return below;
    }

    void search(Sprig& sprig) {
        watch_.check();
        ++searched_;
        NodeData& data = sprig.kept->data;
        if (keepsCounts_ && data.size() >= std::max(FewestRowsCounted, mostCodes_ * data.width()))
            data.countCodes();
        Choice choice = learner_.choose(data, sprig.node->stats, sprig.place, Infinity);
        sprig.node->stop = choice.stop == Stop::None ? Stop::Open : choice.stop;
        if (!sprig.node->isOpen())
            return;
        sprig.node->priority = learner_.priorityOf(choice.candidate, sprig.place);
        sprig.candidate = std::move(choice.candidate);
    }

    // Says whether the node is open. One that no new row reaches is as it was, if that is known.
    bool examine(Sprig& sprig) {
        Node& node = *sprig.node;
        if (!needsSearch(learner_, size_, node, sprig.place, Infinity))
            return false;
        const Node* old = sprig.isAffected() ? nullptr : sprig.old.get();
        const bool metLimit = old && (old->stop == Stop::MaxLeaves || old->stop == Stop::MaxNodes);
        if (!old || (metLimit && old->priority == 0)) {
            search(sprig);
        } else {
            node.stop = metLimit || !old->isLeaf() ? Stop::Open : old->stop;
            node.priority = old->priority;
        }
        return node.isOpen();
    }

    Sprigs split(Sprig& sprig) {
        const bool sameTest =
            sprig.old && sprig.old->split && (!sprig.candidate || sprig.old->split->test == *sprig.candidate->test);
        // Rows that the test cannot answer go by shares or stand-ins, which every new row may change.
        const bool oldRowsStay = sameTest && (!sprig.candidate || (sprig.candidate->unknown[RowsCell] == 0 &&
                                                                   settings_.missing != MissingRule::Surrogate));
        Sprigs children = oldRowsStay ? sendNewRowsDown(sprig) : divideAfresh(sprig);
        Node& node = *sprig.node;
        node.stop = Stop::None;
        node.children.resize(children.size());
        if (sprig.place.depth() >= DeepestKept)
            sprig.kept->children.clear();
        Sprigs live;
        for (size_t branch = 0; branch < children.size(); ++branch) {
            Sprig& child = children[branch];
            if (sprig.pin && branch < sprig.pin->children.size())
                child.pin = pinnedTest(sprig.pin->children[branch]);
            if (!limited_ && !child.pin && !child.isAffected() && !child.old->isEmpty()) {
                node.children[branch] = child.old;
                continue;
            }
            child.slot = &node.children[branch];
            child.parent = &node;
            child.place = sprig.place.below(node.split->test.attribute, int(branch));
            describe(child);
            live.push_back(std::move(child));
        }
        return live;
    }

    static void keepChildren(KeptNode& kept, std::vector<NodeData> children) {
        kept.children.clear();
        for (NodeData& data : children)
            kept.children.push_back(std::make_shared<KeptNode>(std::move(data)));
    }

    Sprigs sendNewRowsDown(Sprig& sprig) const {
        Node& node = *sprig.node;
        node.split = sprig.old->split;
        node.step = limited_ ? node.step : sprig.old->step;
        Sprigs children(sprig.old->children.size());
        if (sprig.candidate) {
            const auto divided = learner_.divide(learner_.nodeData(sprig.added), *sprig.candidate, sprig.place);
            node.split = divided.split;
            for (size_t branch = 0; branch < children.size(); ++branch)
                children[branch].added = divided.children[branch].rows();
        }
        KeptNode& kept = *sprig.kept;
        const bool wereKept = !kept.children.empty();
        if (!wereKept)
            keepChildren(kept,
                         kept.data.divide(route(*node.split, learner_.data(), kept.data.rows(), Purpose::Growing)));
        for (size_t branch = 0; branch < children.size(); ++branch) {
            Sprig& child = children[branch];
            child.old = sprig.old->children[branch];
            child.kept = kept.children[branch];
            if (wereKept)
                child.kept->data.extend(learner_.method().searchData(), child.added);
        }
        return children;
    }

    Sprigs divideAfresh(Sprig& sprig) {
        reshaped_ = true;
        KeptNode& kept = *sprig.kept;
        Learner::Divided divided = learner_.divide(kept.data, *sprig.candidate, sprig.place);
        sprig.node->split = divided.split;
        keepChildren(kept, std::move(divided.children));

        const int attribute = divided.split->test.attribute;
        std::shared_ptr<const SpareNodes> spares = sprig.spares;
        std::shared_ptr<const SpareNodes> deeper;
        if (sprig.old && sprig.old->split && (!placeMatters_ || sprig.old->split->test.attribute == attribute)) {
            spares = std::make_shared<SpareNodes>(*sprig.old, kept.data.rows(), firstNew_, learner_.data());
            if (!placeMatters_ && sprig.old->split->test.attribute != attribute)
                deeper = spares->belowTestsOn(attribute, learner_.data());
        }
        Sprigs children(kept.children.size());
        for (size_t branch = 0; branch < children.size(); ++branch) {
            Sprig& child = children[branch];
            child.kept = kept.children[branch];
            const Rows& rows = child.kept->data.rows();
            child.old = spares ? spares->find(rows) : nullptr;
            if (child.old && placeMatters_ &&
                (branch >= sprig.old->children.size() || child.old != sprig.old->children[branch]))
                child.old = nullptr;
            if (child.old)
                child.added = rows.where([&](size_t position) { return rows.ids[position] >= firstNew_; });
            else
                child.spares = deeper;
        }
        return children;
    }

    void growInWaves(Sprigs wave) {
        while (!wave.empty()) {
            std::vector<Sprigs> offspring(wave.size());
            parallelFor(wave.size(), [&](size_t i) {
                Sprig& sprig = wave[i];
                if (!sprig.old && !sprig.spares && suitsGrowth(sprig.kept->data.size()))
                    growAnew(sprig);
                else if (examine(sprig))
                    offspring[i] = split(sprig);
                else if (sprig.old && !sprig.old->isLeaf())
                    reshaped_ = true;
            });
            wave.clear();
            for (Sprigs& sprigs : offspring)
                std::ranges::move(sprigs, std::back_inserter(wave));
        }
    }

    // Growth sorts a small node, and bins every row of the table for any other, which only a large one repays.
    bool suitsGrowth(size_t rows) const { return rows <= tuning().sortedAlways || rows > learner_.data().rowCount / 8; }

    void growAnew(Sprig& sprig) {
        if (!needsSearch(learner_, size_, *sprig.node, sprig.place, Infinity))
            return;
        const Tree subtree =
            grow(learner_, Tree(sprig.node), {sprig.kept->data.rows(), sprig.place, Infinity, sprig.parent},
                 GrowthPlan::allOpen(), watch_.quiet());
        searched_ += std::max(1, nextStep(Outline(subtree)));
        *sprig.slot = subtree.root();
    }

    // The limit that a node's split would break, if any.
    Stop limitAgainst(Sprig& sprig) {
        if (learner_.isCommanded(sprig.place))
            return Stop::None;
        if (size_.limitReached() == Stop::MaxLeaves)
            return Stop::MaxLeaves;
        if (!sprig.candidate && sprig.old->isLeaf())
            search(sprig);
        return size_.limitAgainst(sprig.candidate ? Fork::of(*sprig.candidate) : Fork::of(*sprig.old));
    }

    // Under a limit on the whole tree, new rows in one part may take a split from another, so the queue runs again.
    void growInTurn(Sprigs fresh) {
        for (TurnQueue<Sprig, turnOfSprig> queue(settings_.order);;) {
            for (Sprig& sprig : std::exchange(fresh, {}))
                if (examine(sprig))
                    queue.push(std::move(sprig));
            if (queue.empty())
                return;
            Sprig sprig = queue.pop();
            sprig.node->stop = limitAgainst(sprig);
            if (sprig.node->stop != Stop::None)
                continue;
            sprig.node->step = step_++;
            fresh = split(sprig);
            size_.add(Fork::of(*sprig.node));
        }
    }

    void renumber(NodePtr& root) const {
        for (std::vector<NodePtr*> waiting{&root}; !waiting.empty();) {
            NodePtr& slot = *waiting.back();
            waiting.pop_back();
            if (slot->isLeaf())
                continue;
            const auto copy = std::make_shared<Node>(*slot);
            copy->step = copy->pinned ? copy->step : -1;
            slot = copy;
            for (NodePtr& child : copy->children)
                waiting.push_back(&child);
        }
        numberSteps(Outline(Tree(root)), settings_.order, step_);
    }

    const Learner& learner_;
    const Settings& settings_;
    const Watch& watch_;
    RowId firstNew_;
    bool limited_;
    bool keepsCounts_;
    bool placeMatters_; // some rule depends on the way to a node, so equal rows elsewhere make another node
    size_t mostCodes_ = 0;
    TreeSize size_{settings_, 1, 1};
    int step_ = 0;
    std::atomic<int> searched_ = 0;
    std::atomic<bool> reshaped_ = false;
};

} // namespace

bool keepsCounts(const Dataset& data) {
    return !data.schema->isRegression() && std::ranges::all_of(data.attributes, [](const ColumnPtr& column) {
        return column->codeCount() <= Bins::MostRuns;
    });
}

Revision revise(const Learner& learner, const Tree& earlier, const Tree& pinned, const Rows& added,
                const std::shared_ptr<KeptNode>& kept, const Watch& watch) {
    return Reviser(learner, added.empty() ? RowId(learner.data().rowCount) : added.ids.front(), watch)
        .run({.kept = kept, .old = earlier.root(), .added = added, .pin = pinnedTest(pinned.root())});
}

} // namespace espalier
