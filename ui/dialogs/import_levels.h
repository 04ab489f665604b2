#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace espalier {

// Opens a small dialog for putting a column's levels in order. `onAccept` gets them lowest first.
void askLevelOrder(QWidget* parent, const QString& column, const QStringList& levels,
                   const std::function<void(const QStringList&)>& onAccept);

} // namespace espalier
