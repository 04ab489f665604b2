#pragma once

#include <QWidget>

// The keyboard's way through a window's parts. Qt's own goes by when each control was made, and tabs are made late.
namespace espalier {

// Gives the focus to the next control, part by part. False if there is none.
bool focusNextControl(const QWidgetList& parts, bool forwards);
// Gives it to the first control of the next part that has one.
void focusNextPart(const QWidgetList& parts, bool forwards);
void focusFirstControl(QWidget* part);

} // namespace espalier
