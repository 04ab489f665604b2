#pragma once

#include <cstddef>

namespace espalier {

// The numbers of rows at which the search changes from one way of counting to another. They never change a result;
// tests lower them, before any search starts, to take small tables down every path.
struct Tuning {
    size_t sweptDirectly = 128;  // no buckets
    size_t sortedOnDemand = 768; // a node without an aid sorts an attribute rather than bucket its codes
    size_t sortedAlways = 512;   // growth gives a node the sorted aid
    size_t sortedIfDeep = 8192;  // the same, where that will serve many levels
    size_t fetchedFreely = 1024; // open bins may hold this many rows beyond an eighth of the node
};

inline Tuning& tuning() {
    static Tuning current;
    return current;
}

} // namespace espalier
