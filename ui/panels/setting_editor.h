#pragma once

#include <QString>

class QWidget;

namespace espalier {

class Shell;

// A control that mirrors one of the recipe's settings and edits it. It is off while the method lacks that setting.
QWidget* makeSettingEditor(Shell& shell, const QString& key);
// The same for the method.
QWidget* makeMethodEditor(Shell& shell);

} // namespace espalier
