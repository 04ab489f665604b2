#pragma once

#include <QString>

class QWidget;

// The parts of the window that the teaching features share.
namespace espalier {

class Shell;

// Play, step, speed and the slider, in one row or in two. Their object names start with `name`.
QWidget* makeTransport(Shell& shell, const QString& name, bool twoRows);
// The pseudocode, the queue and the sentence.
QWidget* makePlaybackPage(Shell& shell);
QWidget* makeExercisePage(Shell& shell);
// From the first question, or from the first one on pruning.
void startExercise(Shell& shell, bool pruning = false);

// Brings up the Arithmetic tab. A topic is "score", "choice", "verdict" or a criterion's key.
void showArithmetic(Shell& shell, const QString& topic);

// Shows recipes that differ in one thing, in place of the tree: "order", "criterion" or "method".
void showSideBySide(Shell& shell, const QString& setting, int leafLimit = 0, int steps = 0);
void closeSideBySide(Shell& shell);

} // namespace espalier
