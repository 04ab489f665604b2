#pragma once

#include "core/grow/learner.h"
#include "core/grow/queue.h"

// The rules by which open nodes take turns, which growth and updating share.
namespace espalier {

// What a split adds to a tree.
struct Fork {
    int branches;
    int filled; // those that get rows

    static Fork of(const Candidate& candidate);
    static Fork of(const Node& node);
};

// A growing tree's size, against the limits on the whole of it.
class TreeSize {
public:
    TreeSize(const Settings& settings, int leaves, int nodes) : settings_(&settings), leaves_(leaves), nodes_(nodes) {}

    // The limit that leaves room for no split at all, if any.
    Stop limitReached() const;
    // The limit that this split would break, if any.
    Stop limitAgainst(Fork fork) const;
    double shareOfLimit() const;
    void add(Fork fork);

private:
    const Settings* settings_;
    int leaves_;
    int nodes_;
};

// Sets the node's stop rule, if one holds without a search, or else leaves it open and returns true.
bool needsSearch(const Learner& learner, const TreeSize& size, Node& node, const Place& place, double budget);

// Open nodes. `TurnOf` gives an item's Turn.
template <class Item, auto TurnOf>
class TurnQueue {
public:
    explicit TurnQueue(Order order) : order_(order) {}

    bool empty() const { return heap_.empty(); }
    void push(Item item) {
        heap_.push_back(std::move(item));
        std::ranges::push_heap(heap_, later());
    }
    Item pop() {
        std::ranges::pop_heap(heap_, later());
        Item item = std::move(heap_.back());
        heap_.pop_back();
        return item;
    }

private:
    auto later() const {
        return [order = order_](const Item& a, const Item& b) { return goesBefore(TurnOf(b), TurnOf(a), order); };
    }

    Order order_;
    std::vector<Item> heap_;
};

} // namespace espalier
