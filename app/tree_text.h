#pragma once

namespace espalier {

struct Model;

// The model's first tree for a terminal: one line for each node, with its figures in columns.
void printTree(const Model& model);

} // namespace espalier
