#include "ui/diagram/tidy.h"

#include <algorithm>

namespace espalier {
namespace {

// A subtree's extent on each level, as a list from the top down. Each entry is relative to the one above it, so
// moving a subtree or grafting one list's tail onto another touches one entry.
struct Extent {
    int below = -1;
    double low = 0;
    double high = 0;
};

class Packer {
public:
    Packer(std::span<const TidyNode> nodes, double siblingGap, double cousinGap, bool mirrored)
        : nodes_(nodes), siblingGap_(siblingGap), cousinGap_(cousinGap), mirrored_(mirrored), extents_(nodes.size()) {}

    std::vector<double> places() {
        const int count = int(nodes_.size());
        std::vector<int> first(count, -1);
        std::vector<int> next(count, -1);
        for (int turn = 1; turn < count; ++turn) {
            const int index = mirrored_ ? turn : count - turn;
            next[index] = first[nodes_[index].parent];
            first[nodes_[index].parent] = index;
        }
        std::vector<double> places(count);
        for (int index = count - 1; index >= 0; --index) {
            const TidyNode& node = nodes_[index];
            Extent& own = extents_[index];
            own = {first[index], -(mirrored_ ? node.after : node.before), mirrored_ ? node.before : node.after};
            if (own.below < 0)
                continue;
            double last = 0;
            for (int child = next[own.below]; child >= 0; child = next[child])
                last = places[child] = append(own.below, child);
            for (int child = own.below; child >= 0; child = next[child])
                places[child] -= last / 2;
            extents_[own.below].low -= last / 2 + own.low;
            extents_[own.below].high -= last / 2 + own.high;
        }
        for (int index = 1; index < count; ++index)
            places[index] += places[nodes_[index].parent];
        return places;
    }

private:
    // Puts a subtree as close after a row of others as it can go, joins their extents, and returns its place.
    double append(int row, int added) {
        double place = -1e300;
        Extent left;
        Extent right;
        int lastLeft = row;
        for (int a = row, b = added; a >= 0 && b >= 0; a = left.below, b = right.below) {
            left = {extents_[a].below, left.low + extents_[a].low, left.high + extents_[a].high};
            right = {extents_[b].below, right.low + extents_[b].low, right.high + extents_[b].high};
            place = std::max(place, left.high - right.low + (a == row ? siblingGap_ : cousinGap_));
            extents_[a].high = extents_[b].high;
            lastLeft = a;
        }
        extents_[row].high += place;
        if (left.below >= 0) {
            extents_[left.below].high += left.high - (right.high + place);
        } else if (right.below >= 0) {
            extents_[right.below].low += right.low + place - left.low;
            extents_[lastLeft].below = right.below;
        }
        return place;
    }

    std::span<const TidyNode> nodes_;
    double siblingGap_;
    double cousinGap_;
    bool mirrored_;
    std::vector<Extent> extents_;
};

} // namespace

std::vector<double> tidyPlaces(std::span<const TidyNode> nodes, double siblingGap, double cousinGap) {
    // Packing from one side pushes small subtrees against it. The mean of both sides centres them, and keeps the gaps.
    std::vector<double> places = Packer(nodes, siblingGap, cousinGap, false).places();
    const std::vector<double> mirrored = Packer(nodes, siblingGap, cousinGap, true).places();
    for (size_t index = 0; index < places.size(); ++index)
        places[index] = (places[index] - mirrored[index]) / 2;
    return places;
}

} // namespace espalier
