#include "ui/window/features.h"

namespace espalier {

// Each is defined in a file of its own.
void installArithmetic(Shell&);
void installAttributes(Shell&);
void installAutosave(Shell&);
void installCandidates(Shell&);
void installCommittee(Shell&);
void installCompare(Shell&);
void installEditCommands(Shell&);
void installEvaluation(Shell&);
void installExport(Shell&);
void installFileCommands(Shell&);
void installFind(Shell&);
void installFollow(Shell&);
void installGrowthCommands(Shell&);
void installGuidance(Shell&);
void installHandouts(Shell&);
void installHelp(Shell&);
void installHistory(Shell&);
void installImportance(Shell&);
void installLeaves(Shell&);
void installLessons(Shell&);
void installLookAhead(Shell&);
void installManual(Shell&);
void installNewRows(Shell&);
void installPartition(Shell&);
void installPlayback(Shell&);
void installPrice(Shell&);
void installProjector(Shell&);
void installPruningCommands(Shell&);
void installPruningTab(Shell&);
void installQuit(Shell&);
void installRows(Shell&);
void installRule(Shell&);
void installSamples(Shell&);
void installScores(Shell&);
void installScoring(Shell&);
void installSettings(Shell&);
void installSideBySide(Shell&);
void installStability(Shell&);
void installSteeringCommands(Shell&);
void installSurrogates(Shell&);
void installTestTab(Shell&);
void installToolbar(Shell&);
void installViewCommands(Shell&);
void installWorkedColumns(Shell&);

// The order here is that of the menu items, the tabs and the parts of the status line.
void installFeatures(Shell& shell) {
    // First, since commands act on it.
    installCandidates(shell);

    // Menus and the status line.
    installFileCommands(shell);
    installSamples(shell);
    installEditCommands(shell);
    installExport(shell);
    installScoring(shell);
    installFind(shell);
    installGrowthCommands(shell);
    installSteeringCommands(shell);
    installPruningCommands(shell);
    installViewCommands(shell);
    installScores(shell);
    installPrice(shell);

    // On the left.
    installAttributes(shell);
    installSettings(shell);
    installGuidance(shell);

    // On the right.
    installWorkedColumns(shell);
    installLookAhead(shell);
    installTestTab(shell);
    installArithmetic(shell);
    installRows(shell);
    installRule(shell);
    installStability(shell);
    installSurrogates(shell);

    // Below the tree.
    installHistory(shell);
    installPruningTab(shell);
    installEvaluation(shell);
    installLeaves(shell);
    installImportance(shell);
    installPartition(shell);
    installCompare(shell);
    installCommittee(shell);
    installFollow(shell);
    installNewRows(shell);

    // The Learn menu.
    installLessons(shell);
    installPlayback(shell);
    installSideBySide(shell);
    installProjector(shell);
    installHandouts(shell);

    // Last, since they come after the others in their menus or list them.
    installToolbar(shell);
    installManual(shell);
    installHelp(shell);
    installAutosave(shell);
    installQuit(shell);
}

} // namespace espalier
