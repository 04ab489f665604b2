#include "core/grow/queue.h"

#include "core/base/numbers.h"

#include <cmath>
#include <queue>

namespace espalier {
namespace {

Turn<int> turnOf(const Outline& outline, int index) {
    const Outline::Entry& entry = outline[index];
    return {entry.node->priority, entry.depth, index > 0 ? outline.node(entry.parent).step : -1, index};
}

} // namespace

int nextStep(const Outline& outline) {
    int last = -1;
    for (const Outline::Entry& entry : outline)
        last = std::max(last, entry.node->step);
    return last + 1;
}

void numberSteps(const Outline& outline, Order order, int firstStep) {
    const auto later = [order](const Turn<int>& a, const Turn<int>& b) { return goesBefore(b, a, order); };
    std::priority_queue<Turn<int>, std::vector<Turn<int>>, decltype(later)> queue(later);
    const auto lacksStep = [&](int index) { return !outline.node(index).isLeaf() && outline.node(index).step < 0; };
    // Read in one pass, since the queue visits the nodes in no order that memory likes.
    std::vector<double> priorities(outline.size(), NotANumber);
    std::vector<int> steps(outline.size());
    const auto waits = [&](int index) { return !std::isnan(priorities[index]); };
    for (int index = 0; index < outline.size(); ++index) {
        if (!lacksStep(index))
            continue;
        priorities[index] = outline.node(index).priority;
        if (index == 0 || !waits(outline[index].parent))
            queue.push(turnOf(outline, index));
    }
    while (!queue.empty()) {
        const int index = queue.top().position;
        queue.pop();
        steps[index] = firstStep++;
        for (int child = index + 1; child < outline[index].end; child = outline[child].end)
            if (waits(child))
                queue.push({priorities[child], outline[child].depth, steps[index], child});
    }
    for (int index = 0; index < outline.size(); ++index)
        if (waits(index))
            const_cast<Node&>(outline.node(index)).step = steps[index];
}

std::vector<int> queueOf(const Outline& outline, Order order) {
    std::vector<int> open;
    for (int index = 0; index < outline.size(); ++index)
        if (outline.node(index).isOpen())
            open.push_back(index);
    std::ranges::sort(open, [&](int a, int b) { return goesBefore(turnOf(outline, a), turnOf(outline, b), order); });
    return open;
}

} // namespace espalier
