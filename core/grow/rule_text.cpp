#include "core/grow/guidance.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/tree/wording.h"

namespace espalier {

QString ruleText(const Rule& rule, const Schema& schema) {
    const QString name = rule.attribute >= 0 ? schema.attributes[rule.attribute].name : QString();
    switch (rule.kind) {
    case Rule::Kind::Forbid:
        return tr("Never test %1").arg(name);
    case Rule::Kind::Force:
        return (rule.scope.isOneNode() && rule.scope.path.empty() ? tr("Test %1 first") : tr("Test %1")).arg(name);
    case Rule::Kind::Before:
        return tr("%1 before %2").arg(name, schema.attributes[rule.other].name);
    case Rule::Kind::Cost:
        return tr("%1 costs %2").arg(name, groupedText(rule.amount));
    case Rule::Kind::Round:
        return tr("Round %1").arg(name);
    case Rule::Kind::Admit:
        return tr("Use %1").arg(name);
    case Rule::Kind::Split:
        return tr("Split on %1 %2").arg(schema.attributes[rule.test->attribute].name, testText(schema, *rule.test, 2));
    case Rule::Kind::Leaf:
        break;
    }
    const QString leaf = rule.name.isEmpty() ? tr("Leaf") : tr("Leaf “%1”").arg(rule.name);
    return rule.label >= 0       ? tr("%1: %2").arg(leaf, schema.target.levels[rule.label])
           : rule.name.isEmpty() ? tr("Keep as a leaf")
                                 : leaf;
}

QString scopeText(const Rule& rule, const Schema& schema, const Tree& tree) {
    if (rule.kind == Rule::Kind::Round)
        return tr("to steps of %1").arg(groupedText(rule.amount));
    if (rule.kind == Rule::Kind::Cost)
        return tr("to measure");
    if (rule.kind == Rule::Kind::Admit)
        return tr("though it looks like an identifier");
    const Scope& scope = rule.scope;
    if (scope.kind == Scope::Kind::Everywhere)
        return tr("everywhere");
    if (scope.kind == Scope::Kind::Depths && !scope.isOneNode())
        return scope.firstDepth == scope.lastDepth
                   ? tr("at depth %1").arg(scope.firstDepth)
                   : tr("at depths %1 to %2").arg(scope.firstDepth).arg(scope.lastDepth);
    const bool isThere = !rule.lapsed && tree.find(scope.path) && scope.covers(Place::in(tree, scope.path));
    const QString node = nodeText(schema, isThere ? tree : Tree(), scope.path);
    return (scope.isOneNode() ? tr("at %1") : tr("from %1 down")).arg(node);
}

QString quotedRule(const Rule& rule, const Schema& schema) {
    return tr("“%1” (%2)").arg(ruleText(rule, schema), scopeText(rule, schema, Tree()));
}

} // namespace espalier
