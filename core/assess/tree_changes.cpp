#include "core/assess/tree_changes.h"

#include "core/base/error.h"
#include "core/tree/wording.h"

namespace espalier {
namespace {

QString questionOf(const Schema& schema, const Node& node) {
    return schema.attributes[node.split->test.attribute].name + ' ' + testText(schema, node.split->test, 3);
}

} // namespace

std::vector<NodeRemark> changesBetween(const Tree& before, const Tree& after, const Schema& schema) {
    std::vector<NodeRemark> changes;
    const Outline outline(after);
    std::vector<const Node*> twins(outline.size(), before.root().get());
    for (int index = 0; index < outline.size();) {
        const Outline::Entry& entry = outline[index];
        if (index > 0)
            twins[index] = twins[entry.parent]->children[entry.branch].get();
        const Node& was = *twins[index];
        const Node& is = *entry.node;
        const auto note = [&](const QString& badge, const QString& text) {
            changes.push_back({outline.path(index), badge, text});
        };
        const bool sameQuestion = was.split && is.split && was.split->test.attribute == is.split->test.attribute &&
                                  was.children.size() == is.children.size();
        if (was.isLeaf() && is.isLeaf()) {
            if (was.label != is.label)
                note(tr("new class"),
                     tr("Now predicts %1, not %2").arg(predictionText(schema, is), predictionText(schema, was)));
        } else if (was.isLeaf()) {
            note(tr("new split"), tr("Was a leaf; now tests %1").arg(questionOf(schema, is)));
        } else if (is.isLeaf()) {
            note(tr("now a leaf"), tr("Now a leaf; tested %1").arg(questionOf(schema, was)));
        } else if (was.split->test != is.split->test) {
            const QString now = questionOf(schema, is);
            const QString then = questionOf(schema, was);
            note(sameQuestion ? tr("adjusted") : tr("new test"),
                 now == then ? tr("Still tests %1, with a small adjustment").arg(now)
                             : tr("Now tests %1, not %2").arg(now, then));
        }
        index = sameQuestion && &was != &is ? index + 1 : entry.end;
    }
    return changes;
}

} // namespace espalier
