// Guidance::with, which refuses rules that are malformed or contradict each other.
#include "core/grow/guidance.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace espalier {
namespace {

std::pair<int, int> depthsOf(const Scope& scope) {
    const int depth = int(scope.path.size());
    switch (scope.kind) {
    case Scope::Kind::Node:
        return {depth, depth};
    case Scope::Kind::Depths:
        return {scope.firstDepth, scope.lastDepth};
    default:
        return {depth, INT32_MAX};
    }
}

// Whether one's path leads on from the other's, under the same tests as far as both know them.
bool isOnSameLine(const Scope& a, const Scope& b) {
    const size_t known = std::min(a.anchor.size(), b.anchor.size());
    return (isWithin(a.path, b.path) || isWithin(b.path, a.path)) &&
           std::equal(a.anchor.begin(), a.anchor.begin() + ptrdiff_t(known), b.anchor.begin());
}

bool overlap(const Scope& a, const Scope& b) {
    return std::max(depthsOf(a).first, depthsOf(b).first) <= std::min(depthsOf(a).second, depthsOf(b).second) &&
           isOnSameLine(a, b);
}

bool demandsTest(const Rule& rule) {
    return rule.kind == Rule::Kind::Force || rule.kind == Rule::Kind::Split;
}

// One direction only; the caller asks both ways.
bool thwarts(const Rule& a, const Rule& b) {
    if (a.lapsed || b.lapsed)
        return false;
    if (a.kind == Rule::Kind::Leaf)
        return b.pins() && (b.scope.hasPath() || b.scope.isOneNode()) && isOnSameLine(a.scope, b.scope) &&
               b.scope.path.size() >= a.scope.path.size() + (b.scope.isOneNode() ? 0 : 1);
    if (!demandsTest(b))
        return false;
    if (a.kind == Rule::Kind::Forbid)
        return a.attribute == b.attribute && overlap(a.scope, b.scope);
    if (a.kind == Rule::Kind::Before) {
        const bool pathKnown = b.scope.hasPath() && b.scope.anchor.size() == b.scope.path.size();
        return a.other == b.attribute &&
               (depthsOf(b.scope).first == 0 ||
                (pathKnown && std::ranges::find(b.scope.anchor, a.attribute) == b.scope.anchor.end()));
    }
    return demandsTest(a) && overlap(a.scope, b.scope) &&
           (a.attribute != b.attribute || (a.kind == Rule::Kind::Split && b.kind == Rule::Kind::Split));
}

// The rule that would close a circle of "before"s with this one.
const Rule* closesCircle(const Rule& rule, const std::vector<Rule>& rules) {
    std::vector<int> later{rule.other};
    for (size_t i = 0; i < later.size(); ++i) {
        for (const Rule& other : rules) {
            if (other.kind != Rule::Kind::Before || other.attribute != later[i])
                continue;
            if (other.other == rule.attribute)
                return &other;
            if (std::ranges::find(later, other.other) == later.end())
                later.push_back(other.other);
        }
    }
    return nullptr;
}

void checkForm(const Rule& rule, const Schema& schema) {
    const auto require = [](bool holds, const QString& otherwise) {
        if (!holds)
            throw UsageError(otherwise);
    };
    const auto isAttribute = [&](int attribute) { return size_t(attribute) < schema.attributes.size(); };
    require(rule.scope.firstDepth >= 0 && rule.scope.firstDepth <= rule.scope.lastDepth,
            tr("A range of depths must go upwards from 0 or more."));
    if (rule.kind == Rule::Kind::Leaf || rule.kind == Rule::Kind::Split)
        require(rule.scope.isOneNode(), tr("A leaf or a test by hand belongs to one node."));
    if (rule.kind == Rule::Kind::Leaf) {
        require(rule.label >= -1 && rule.label < schema.classCount(),
                tr("A leaf's own class must be one of the target's."));
        return;
    }
    require(isAttribute(rule.attribute) && (rule.kind != Rule::Kind::Split || rule.test),
            tr("The rule names no attribute."));
    const Field& field = schema.attributes[rule.attribute];
    if (rule.kind == Rule::Kind::Before)
        require(isAttribute(rule.other) && rule.other != rule.attribute,
                tr("“%1” must come before another attribute.").arg(field.name));
    if (rule.kind == Rule::Kind::Cost || rule.kind == Rule::Kind::Round)
        require(rule.amount > 0 && std::isfinite(rule.amount),
                tr("The cost or rounding step of “%1” must be above 0.").arg(field.name));
    if (rule.kind == Rule::Kind::Round)
        require(!field.hasLevels(), tr("“%1” has categories, which cannot be rounded.").arg(field.name));
    if (rule.kind == Rule::Kind::Split)
        rule.test->check(field);
}

} // namespace

Guidance Guidance::with(const Rule& given, const Schema& schema) const {
    Rule rule = given;
    if (rule.kind == Rule::Kind::Split && rule.test)
        rule.attribute = rule.test->attribute;
    checkForm(rule, schema);
    if (std::ranges::find(rules_, rule) != rules_.end())
        return *this;
    Guidance more = without([&](const Rule& other) {
        return (rule.kind == Rule::Kind::Cost || rule.kind == Rule::Kind::Round) && other.kind == rule.kind &&
               other.attribute == rule.attribute;
    });
    const auto found = std::ranges::find_if(
        more.rules_, [&](const Rule& other) { return thwarts(rule, other) || thwarts(other, rule); });
    const Rule* opposed = found != more.rules_.end()        ? &*found
                          : rule.kind == Rule::Kind::Before ? closesCircle(rule, more.rules_)
                                                            : nullptr;
    if (opposed)
        throw UsageError(tr("The rule %1 contradicts %2.").arg(quotedRule(rule, schema), quotedRule(*opposed, schema)));
    more.rules_.push_back(std::move(rule));
    return more;
}

} // namespace espalier
