#pragma once

#include "core/data/dataset.h"
#include "core/search/candidate.h"
#include "core/tree/tree.h"

namespace espalier {

// Where a node stands.
struct Place {
    Path path;
    std::vector<int> tested; // the attribute tested at each step of the path

    static Place in(const Tree& tree, const Path& path);
    Place below(int attribute, int branch) const;
    int depth() const { return int(path.size()); }
};

// The topmost nodes for which `holds` is true, as indices into the outline.
std::vector<int> topmostWhere(const Outline& outline, const std::function<bool(const Node&, const Place&)>& holds);

// The nodes that a rule speaks of.
struct Scope {
    enum class Kind { Everywhere, Node, Subtree, Depths };
    Kind kind = Kind::Everywhere;
    Path path;
    // If known, the attributes tested on the way to `path`. Under other tests it is another node, and the rule lapses.
    std::vector<int> anchor;
    int firstDepth = 0;
    int lastDepth = 0;

    static Scope node(const Place& place) { return {Kind::Node, place.path, place.tested}; }
    static Scope subtree(const Place& place) { return {Kind::Subtree, place.path, place.tested}; }
    static Scope depths(int first, int last) { return {Kind::Depths, {}, {}, first, last}; }

    bool hasPath() const { return kind == Kind::Node || kind == Kind::Subtree; }
    bool isOneNode() const { return kind == Kind::Node || (kind == Kind::Depths && lastDepth == 0); }
    bool covers(const Place& place) const;
    bool operator==(const Scope&) const = default;
};

// One decision of the analyst's.
struct Rule {
    enum class Kind {
        Forbid, // attribute, scope
        Force,  // attribute, scope
        Before, // `other` may be tested only below a test on `attribute`
        Cost,   // attribute, amount
        Round,  // attribute, amount: cuts are multiples of it
        Admit,  // attribute: used although it looks like an identifier
        Split,  // test, at a node
        Leaf,   // at a node; label, name and note if wanted
    };
    Kind kind = Kind::Forbid;
    int attribute = -1;
    Scope scope;
    int other = -1;
    double amount = 0;
    std::optional<Test> test;
    int label = -1;
    QString name;
    QString note;
    bool lapsed = false; // an edit dropped its node: it stays listed, but never applies

    bool pins() const { return kind == Kind::Force || kind == Kind::Split || kind == Kind::Leaf; }
    bool operator==(const Rule&) const = default;
};

// "Never test Age", "everywhere". The tree, which may be null, supplies the names of nodes.
QString ruleText(const Rule& rule, const Schema& schema);
QString scopeText(const Rule& rule, const Schema& schema, const Tree& tree);
// Both in one: “Never test Age” (everywhere).
QString quotedRule(const Rule& rule, const Schema& schema);

// The analyst's standing rules. An immutable value.
class Guidance {
public:
    Guidance() = default;
    // Unchecked, for rules that were checked when they were made.
    explicit Guidance(std::vector<Rule> rules) : rules_(std::move(rules)) {}

    const std::vector<Rule>& rules() const { return rules_; }
    bool empty() const { return rules_.empty(); }

    // A malformed rule, or one that contradicts another, is a UsageError that names both. A cost or a rounding step
    // replaces that attribute's earlier one.
    Guidance with(const Rule& rule, const Schema& schema) const;
    Guidance without(const std::function<bool(const Rule&)>& drop) const;

    // The Forbid or Before rule that bars an attribute here, if any.
    const Rule* ruleAgainst(int attribute, const Place& place) const;
    // The Leaf, Split or Force rule that decides this node, if any; the narrowest comes first.
    const Rule* ruleDeciding(const Place& place) const;
    // Whether a rule decides this very node or one below it.
    bool leadsToDecision(const Place& place) const;
    // An attribute's Cost, Round or Admit rule, if any.
    const Rule* ruleOn(int attribute, Rule::Kind kind) const;
    bool has(Rule::Kind kind) const;

    // Sets `pinned` on the nodes that the rules decide and on the path above them, and the analyst's words on leaves.
    Tree marked(const Tree& tree) const;
    // Whether the rule has a node in this tree to act on, and is carried out there.
    bool applies(const Rule& rule, const Tree& tree) const;

    bool operator==(const Guidance&) const = default;

private:
    std::vector<Rule> rules_;
};

} // namespace espalier
