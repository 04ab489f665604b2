#pragma once

#include "core/assess/curves.h"
#include "core/assess/segments.h"
#include "core/search/candidate.h"

// A tree and its rows on the plane of two attributes. Level i of an attribute stretches from i − ½ to i + ½.
namespace espalier {

// A rectangle in which rows may reach a node. Its ends may be infinite.
struct Region {
    int index = 0; // in the outline
    Interval x;
    Interval y;
    // How much of the rows here the node gets: below 1 where tests on other attributes lead to it.
    double share = 1;
};
// For every node, parents first; a node with a set of levels may have several. At any point the leaves' shares sum
// to 1.
std::vector<Region> regionsOf(const Schema& schema, const Outline& outline, int x, int y);

struct Scatter {
    Points points;               // levels are jittered
    std::vector<double> targets; // a class or a number for each
    Interval x;                  // what is worth showing: all but far outliers
    Interval y;
    size_t missing = 0; // of the rows picked, those that lack a value and have no point
};
Scatter scatterOf(const Sample& sample, int x, int y, size_t most);

// The pair that shows most of the model: its most important attributes, numbers before categories. Where it tests
// fewer than two, the root's ranking supplies the rest.
std::pair<int, int> tellingPair(const Model& model, const Ranking& ranking);

} // namespace espalier
