#pragma once

#include "core/grow/settings.h"
#include "core/tree/tree.h"

#include <algorithm>
#include <limits>

namespace espalier {

// The priority of a node that guidance decides or leads through. It goes first in every order.
inline constexpr double GuidedPriority = std::numeric_limits<double>::max();

// What decides an open node's turn. `Position` compares as nodes stand in an outline.
template <class Position>
struct Turn {
    double priority;
    int depth;
    int parentStep;
    Position position;
};

template <class Position>
bool goesBefore(const Turn<Position>& a, const Turn<Position>& b, Order order) {
    if (a.priority != b.priority && (order == Order::Best || std::max(a.priority, b.priority) == GuidedPriority))
        return a.priority > b.priority;
    if (order == Order::Best && a.parentStep != b.parentStep)
        return a.parentStep < b.parentStep;
    if (order == Order::Breadth && a.depth != b.depth)
        return a.depth < b.depth;
    return a.position < b.position;
}

// The step of the next split.
int nextStep(const Outline& outline);
// Numbers the splits that have no step yet, as if they had been taken from the queue one by one.
// Their nodes must not be shared with another tree.
void numberSteps(const Outline& outline, Order order, int firstStep);

// The open nodes in the order in which growth will take them, as indices into the outline.
std::vector<int> queueOf(const Outline& outline, Order order);

} // namespace espalier
