#pragma once

#include "core/base/watch.h"
#include "core/grow/guidance.h"
#include "core/grow/method.h"

namespace espalier {

// A method under the analyst's guidance: everything that decides one node. Cheap to copy, and safe in any thread.
class Learner {
public:
    using MakeMethod = std::function<std::shared_ptr<Method>(const Sample& training)>;
    Learner(const Sample& training, Guidance guidance, const MakeMethod& makeMethod);

    // For the rows outside a fold. Its trees lack what only people and later tables need: quartiles and idle
    // surrogates.
    Learner forFold(Rows rows) const;
    Learner withMethod(std::shared_ptr<const Method> method) const;

    const Method& method() const { return *method_; }
    const Settings& settings() const { return method_->settings(); }
    const Guidance& guidance() const { return guidance_; }
    const Dataset& data() const { return *data_; }
    const Schema& schema() const { return *data_->schema; }
    Sample training() const { return {data_, method_->training().rows}; }
    NodeData nodeData(Rows rows) const { return {method_->searchData(), std::move(rows)}; }

    // What the stop rules and the ranking need to know of these rows.
    Stats essentials(const NodeData& node) const;
    // An open node for these rows.
    std::shared_ptr<Node> describe(const NodeData& node, const Node* parent) const;
    // Sets what the node predicts.
    void decide(Node& node, const Node* parent) const;
    double budgetBelow(const Stats& stats, double budget) const;
    double budgetAt(const Tree& tree, const Path& path) const;

    // The stop rule that holds without a search, if any.
    Stop stopRule(const Stats& stats, const Place& place, double budget) const;
    // Whether a rule for this very node gives it a test, whatever the stop rules say.
    bool isCommanded(const Place& place) const;
    Choice choose(const NodeData& node, const Stats& stats, const Place& place, double budget) const;
    double priorityOf(const Candidate& candidate, const Place& place) const;
    Ranking rank(const NodeData& node, const Stats& stats, const Place& place, double budget, const Watch& watch) const;
    // Scores a given test as the method does.
    Candidate assess(const NodeData& node, const Test& test) const;
    // The attribute's best test of each kind that suits it.
    std::vector<Candidate> alternatives(const NodeData& node, int attribute, const Place& place) const;

    struct Divided {
        SplitPtr split;
        std::vector<NodeData> children;
        Division division;
    };
    Divided divide(const NodeData& node, const Candidate& candidate, const Place& place) const;

    Obstacle obstacleTo(int attribute, const Place& place) const;
    // Whether a test's cuts keep to its attribute's rounding step.
    bool isRounded(const Test& test) const;

private:
    std::vector<int> allowedAt(const Place& place) const;
    std::optional<Candidate> guidedCandidate(const TestSearch& search, const Place& place, bool stopRuleHolds) const;
    Selection selectAmong(const NodeData& node, std::span<Candidate> candidates) const;
    void applyCosts(std::span<Candidate> candidates) const;
    void placeCuts(Test& test) const;
    void addFigures(const NodeData& node, Candidate& candidate) const;

    DatasetPtr data_;
    Guidance guidance_;
    std::shared_ptr<const Method> method_;
    bool inFold_ = false;
};

} // namespace espalier
