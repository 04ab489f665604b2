#pragma once

#include <QDockWidget>
#include <QPointer>

namespace espalier {

class Shell;

// Hides parts of the window for a while. A part comes back once no curtain hides it, and all do before the window
// closes, so that the layout remembered is the user's own.
class Curtain : public QObject {
public:
    Curtain(Shell& shell, QObject* owner);

    // Hides these in place of what it hid before.
    void draw(const QWidgetList& parts);
    void lift() { draw({}); }

private:
    Shell& shell_;
    QList<QPointer<QWidget>> hidden_;
};

using DockSizes = QHash<QDockWidget*, QSize>;
// Of those that are on show.
void restoreSizes(const Shell& shell, const DockSizes& sizes);

// The user's docks in these areas.
QWidgetList docksIn(const Shell& shell, Qt::DockWidgetAreas areas);

} // namespace espalier
