#pragma once

class QWidget;

namespace espalier {

class Shell;

// Previews a pruning rule: its verdict on every inner node, each of which the analyst can accept or overrule.
QWidget* makeVerdictPage(Shell& shell);

} // namespace espalier
