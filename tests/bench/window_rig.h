#pragma once

#include "ui/document/document.h"
#include "ui/window/shell.h"

namespace espalier {

// A shown window, with a stopwatch on what it is asked to do.
class WindowRig {
public:
    WindowRig();

    // Prints the time until `done` holds, by default until no job runs and all is painted, and the longest block of
    // the window's thread meanwhile: by the clock, and by the thread's own work.
    void time(const QString& what, const std::function<void()>& start, const std::function<bool()>& done = {});
    // Prints the median and the longest frame of a drag between two shares of the widget's width.
    void timeDrag(const QString& what, const QString& widget, double from, double to);
    void timeCommand(const QString& what, const QString& command);
    static void idle(int milliseconds);
    // Handles events, untimed, until `done` holds or no job runs.
    void wait(const std::function<bool()>& done = {}) const;

    template <class Widget = QWidget>
    Widget* find(const QString& name) const {
        auto* found = shell.findChild<Widget*>(name);
        if (!found)
            qFatal("No widget is named %s", qPrintable(name));
        return found;
    }

    Shell shell;
    Document& document = shell.document();
};

// Each tab and plot, on the tree that the window has.
void benchTabs(WindowRig& rig);

} // namespace espalier
