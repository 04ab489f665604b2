#include "ui/teaching/curtain.h"

#include "ui/window/shell.h"

#include <QAction>

namespace espalier {
namespace {

// Kept on the part itself, since several curtains may hide it.
constexpr auto CurtainCount = "curtainCount";
constexpr auto SizeWhenShown = "sizeWhenShown";

} // namespace

Curtain::Curtain(Shell& shell, QObject* owner) : QObject(owner), shell_(shell) {
    connect(&shell, &Shell::closing, this, &Curtain::lift);
}

void Curtain::draw(const QWidgetList& parts) {
    for (QWidget* part : parts) {
        const int count = part->property(CurtainCount).toInt();
        part->setProperty(CurtainCount, count + 1);
        if (count == 0)
            part->setProperty(SizeWhenShown, part->isHidden() ? QVariant() : part->size());
    }
    for (QWidget* part : parts)
        part->hide();
    DockSizes sizes;
    for (const QPointer<QWidget>& part : std::exchange(hidden_, {parts.begin(), parts.end()})) {
        const int count = part ? part->property(CurtainCount).toInt() : 0;
        if (part)
            part->setProperty(CurtainCount, count - 1);
        if (count != 1 || !part->property(SizeWhenShown).isValid())
            continue;
        part->show();
        if (auto* dock = qobject_cast<QDockWidget*>(part))
            sizes.insert(dock, part->property(SizeWhenShown).toSize());
    }
    restoreSizes(shell_, sizes);
}

void restoreSizes(const Shell& shell, const DockSizes& sizes) {
    QList<QDockWidget*> docks = sizes.keys();
    docks.removeIf([](const QDockWidget* dock) { return dock->isHidden(); });
    QList<int> widths;
    QList<int> heights;
    for (QDockWidget* dock : docks) {
        widths << sizes[dock].width();
        heights << sizes[dock].height();
    }
    // All at once, or each would take its room from the last.
    shell.workspace().resizeDocks(docks, widths, Qt::Horizontal);
    shell.workspace().resizeDocks(docks, heights, Qt::Vertical);
}

QWidgetList docksIn(const Shell& shell, Qt::DockWidgetAreas areas) {
    QWidgetList docks;
    for (QDockWidget* dock : shell.workspace().findChildren<QDockWidget*>())
        if (dock->toggleViewAction()->isVisible() && (areas & shell.workspace().dockWidgetArea(dock)))
            docks << dock;
    return docks;
}

} // namespace espalier
