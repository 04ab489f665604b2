#pragma once

#include "core/tree/model.h"

#include <QWidget>

class QLabel;

namespace espalier {

class Shell;
class TreeView;

// A second tree beside the project's, with the nodes lit at which the two part.
class SideTree : public QWidget {
public:
    explicit SideTree(Shell& shell);

    void present(const QString& title, const Model& model, const std::vector<Path>& partings);

private:
    void followSelection();

    Shell& shell_;
    QLabel* title_;
    TreeView* view_;
};

} // namespace espalier
