#pragma once

namespace espalier {

class Shell;
struct Rule;

// Opens a dialog for a standing rule, filled in from this one, and adds the result, in its place if `replaces`.
void askForRule(Shell& shell, const Rule& initial, bool replaces = false);
// Opens a dialog for the class, name and note of a leaf by hand at the selected node.
void askForLeaf(Shell& shell);

} // namespace espalier
