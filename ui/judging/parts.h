#pragma once

#include "core/tree/model.h"

class QAbstractItemView;
class QComboBox;
class QHBoxLayout;
class QVBoxLayout;
class QWidget;

// What the tabs that judge a tree share.
namespace espalier {

class Document;
struct Marks;

// The project's model, or the tree that stands in its place for a while.
Model modelOnShow(const Document& document);

// Lays a tab out as a row of controls above whatever is added to the column.
struct TabFrame {
    explicit TabFrame(QWidget* tab);
    QVBoxLayout* column;
    QHBoxLayout* controls;
};

// A drop-down list that is low enough for a tab's row of controls, and no wider than about so many letters.
QComboBox* makeChooser(const QString& objectName, const QString& accessibleName, int letters);
// Gives the keyboard what a click on a header does, in the view's context menu.
void offerSorting(QAbstractItemView* view, const std::function<void(int column)>& sort);

// Lights the nodes of the outline whose figure is above 0, the greatest most.
Marks marksLighting(const Outline& outline, std::span<const double> figures);
Marks marksOfPartings(const std::vector<Path>& partings);

// Some of its nodes are still open.
bool isUnfinished(const Tree& tree);

} // namespace espalier
