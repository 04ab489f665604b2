#include "ui/window/focus_order.h"

#include <QApplication>

namespace espalier {
namespace {

QWidgetList controlsOf(const QWidget* part) {
    QWidgetList controls;
    for (QWidget* each = part->nextInFocusChain(); each != part; each = each->nextInFocusChain())
        if ((each->focusPolicy() & Qt::TabFocus) && !each->focusProxy() && each->isVisible() && each->isEnabled() &&
            part->isAncestorOf(each))
            controls << each;
    return controls;
}

// Round the ring; from nowhere, to its first or last.
QWidget* neighbour(const QWidgetList& ring, qsizetype place, bool forwards) {
    return ring[forwards ? (place + 1) % ring.size() : (place > 0 ? place : ring.size()) - 1];
}

} // namespace

bool focusNextControl(const QWidgetList& parts, bool forwards) {
    QWidgetList controls;
    for (const QWidget* part : parts)
        if (!part->isWindow())
            controls << controlsOf(part);
    if (controls.isEmpty())
        return false;
    neighbour(controls, controls.indexOf(QApplication::focusWidget()), forwards)
        ->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

void focusNextPart(const QWidgetList& parts, bool forwards) {
    QWidgetList usable;
    qsizetype place = -1;
    for (QWidget* part : parts) {
        if (controlsOf(part).isEmpty())
            continue;
        place = part->isAncestorOf(QApplication::focusWidget()) ? usable.size() : place;
        usable << part;
    }
    if (!usable.isEmpty())
        focusFirstControl(neighbour(usable, place, forwards));
}

void focusFirstControl(QWidget* part) {
    if (QWidget* first = part->focusProxy() ? part->focusProxy() : controlsOf(part).value(0)) {
        first->activateWindow();
        first->setFocus(Qt::TabFocusReason);
    }
}

} // namespace espalier
