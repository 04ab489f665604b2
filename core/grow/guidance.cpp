#include "core/grow/guidance.h"

#include <algorithm>

namespace espalier {
namespace {

using Kind = Rule::Kind;

bool isAnchoredAlong(const Scope& scope, const Place& place) {
    const size_t shared = std::min(scope.anchor.size(), place.tested.size());
    return std::equal(scope.anchor.begin(), scope.anchor.begin() + ptrdiff_t(shared), place.tested.begin());
}

// Calls visit(index, place) for every node, parents first.
template <class Visit>
void forEachPlace(const Outline& outline, Visit visit) {
    Place place;
    for (int index = 0; index < outline.size(); ++index) {
        const Outline::Entry& entry = outline[index];
        place.path.resize(entry.depth);
        place.tested.resize(entry.depth);
        if (index > 0) {
            place.path.back() = entry.branch;
            place.tested.back() = outline.node(entry.parent).split->test.attribute;
        }
        visit(index, place);
    }
}

bool isCarriedOut(const Rule& rule, const Node& node) {
    if (rule.kind == Kind::Leaf)
        return node.stop == Stop::ByHand;
    if (!node.split || node.split->test.attribute != rule.attribute)
        return false;
    return rule.kind == Kind::Force ||
           (node.split->test.cuts == rule.test->cuts && node.split->test.branchOf == rule.test->branchOf);
}

} // namespace

Place Place::in(const Tree& tree, const Path& path) {
    tree.at(path);
    Place place{path};
    for (const Node* node = tree.root().get(); const int branch : path) {
        place.tested.push_back(node->split->test.attribute);
        node = node->children[branch].get();
    }
    return place;
}

Place Place::below(int attribute, int branch) const {
    Place place;
    const auto extend = [](const std::vector<int>& from, int last, std::vector<int>& to) {
        to.resize(from.size() + 1, last);
        std::ranges::copy(from, to.begin());
    };
    extend(path, branch, place.path);
    extend(tested, attribute, place.tested);
    return place;
}

bool Scope::covers(const Place& place) const {
    switch (kind) {
    case Kind::Everywhere:
        return true;
    case Kind::Depths:
        return place.depth() >= firstDepth && place.depth() <= lastDepth;
    default:
        return (kind == Kind::Node ? place.path == path : isWithin(place.path, path)) && isAnchoredAlong(*this, place);
    }
}

Guidance Guidance::without(const std::function<bool(const Rule&)>& drop) const {
    Guidance fewer = *this;
    std::erase_if(fewer.rules_, drop);
    return fewer;
}

const Rule* Guidance::ruleAgainst(int attribute, const Place& place) const {
    for (const Rule& rule : rules_) {
        if (rule.kind == Kind::Forbid && rule.attribute == attribute && !rule.lapsed && rule.scope.covers(place))
            return &rule;
        if (rule.kind == Kind::Before && rule.other == attribute &&
            std::ranges::find(place.tested, rule.attribute) == place.tested.end())
            return &rule;
    }
    return nullptr;
}

const Rule* Guidance::ruleDeciding(const Place& place) const {
    const Rule* deciding = nullptr;
    for (const Rule& rule : rules_) {
        if (!rule.pins() || rule.lapsed || !rule.scope.covers(place))
            continue;
        if (!deciding || rule.kind != Kind::Force || (deciding->kind == Kind::Force && rule.scope.isOneNode()))
            deciding = &rule;
    }
    return deciding;
}

bool Guidance::leadsToDecision(const Place& place) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) {
        return rule.pins() && !rule.lapsed && (rule.scope.hasPath() || rule.scope.isOneNode()) &&
               isWithin(rule.scope.path, place.path) && isAnchoredAlong(rule.scope, place);
    });
}

const Rule* Guidance::ruleOn(int attribute, Rule::Kind kind) const {
    const auto found = std::ranges::find_if(
        rules_, [&](const Rule& rule) { return rule.kind == kind && rule.attribute == attribute; });
    return found == rules_.end() ? nullptr : &*found;
}

bool Guidance::has(Rule::Kind kind) const {
    return std::ranges::find(rules_, kind, &Rule::kind) != rules_.end();
}

Tree Guidance::marked(const Tree& tree) const {
    if (!tree.root()->pinned && std::ranges::none_of(rules_, &Rule::pins))
        return tree;
    const Outline outline(tree);
    std::vector<const Rule*> deciding(outline.size());
    forEachPlace(outline, [&](int index, const Place& place) {
        if (const Rule* rule = ruleDeciding(place); rule && isCarriedOut(*rule, outline.node(index)))
            deciding[index] = rule;
    });
    return outline.rebuilt([&](int index, const NodePtr& node) -> NodePtr {
        const Rule* rule = deciding[index];
        const bool pinned =
            rule || std::ranges::any_of(node->children, [](const NodePtr& child) { return child->pinned; });
        const bool byHand = rule && rule->kind == Kind::Leaf;
        if (pinned == node->pinned &&
            (!byHand || (node->name == rule->name && node->note == rule->note &&
                         (rule->label < 0 || (node->ownLabel && node->label == rule->label)))))
            return node;
        auto copy = std::make_shared<Node>(*node);
        copy->pinned = pinned;
        if (byHand) {
            copy->ownLabel = rule->label >= 0;
            copy->label = copy->ownLabel ? rule->label : node->label;
            copy->name = rule->name;
            copy->note = rule->note;
        }
        return copy;
    });
}

bool Guidance::applies(const Rule& rule, const Tree& tree) const {
    if (rule.lapsed)
        return false;
    if (rule.scope.hasPath() && (!tree.find(rule.scope.path) || !rule.scope.covers(Place::in(tree, rule.scope.path))))
        return false;
    if (!rule.pins())
        return true;
    if (rule.scope.isOneNode()) {
        const Node& node = tree.at(rule.scope.path);
        return node.isOpen() || isCarriedOut(rule, node);
    }
    const Outline outline(tree);
    bool found = false;
    forEachPlace(outline, [&](int index, const Place& place) {
        const Node& node = outline.node(index);
        const bool mayYet =
            node.isOpen() && rule.scope.kind == Scope::Kind::Depths && place.depth() < rule.scope.firstDepth;
        found = found || mayYet || (rule.scope.covers(place) && (node.isOpen() || isCarriedOut(rule, node)));
    });
    return found;
}

std::vector<int> topmostWhere(const Outline& outline, const std::function<bool(const Node&, const Place&)>& holds) {
    std::vector<int> found;
    forEachPlace(outline, [&](int index, const Place& place) {
        if ((found.empty() || index >= outline[found.back()].end) && holds(outline.node(index), place))
            found.push_back(index);
    });
    return found;
}

} // namespace espalier
