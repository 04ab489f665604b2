#include "ui/judging/side_tree.h"

#include "core/base/error.h"
#include "core/fit/editing.h"
#include "ui/document/document.h"
#include "ui/judging/parts.h"
#include "ui/theme/widgets.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QBoxLayout>

namespace espalier {

SideTree::SideTree(Shell& shell) : shell_(shell), title_(new ElidedLabel({}, "heading")), view_(new TreeView) {
    setObjectName("sideTree");
    setNames(view_, "sideTreeView", tr("The tree compared with"));
    title_->setContentsMargins(14, 6, 14, 6);
    auto* column = new QVBoxLayout;
    column->addWidget(view_, 1);
    column->addWidget(title_);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(makeDivider());
    row->addLayout(column, 1);
    connect(view_, &TreeView::selectRequested, this, [this](const Path& path) {
        Marks marks = view_->marks();
        marks.selected = path;
        view_->setMarks(marks);
    });
    connect(view_, &TreeView::foldToggled, this, [this](const Path& path) {
        Scene scene = view_->scene();
        if (!scene.folded.remove(idOf(path)) && !scene.tree.at(path).isLeaf())
            scene.folded.insert(idOf(path));
        view_->setScene(scene);
    });
    connect(view_, &TreeView::focusClassRequested, this, [this](int label) {
        Marks marks = view_->marks();
        marks.focusClass = label;
        view_->setMarks(marks);
    });
    connect(&shell.document(), &Document::changed, this, [this](Changes what) {
        if (isVisible() && (what & Change::Selection))
            followSelection();
    });
    hide();
    shell.treePane().addBeside(this);
}

void SideTree::present(const QString& title, const Model& model, const std::vector<Path>& partings) {
    title_->setText(title);
    view_->setMarks(marksOfPartings(partings));
    show();
    if (view_->scene().tree != model.tree()) {
        view_->setScene({model.schema, model.tree(), shell_.treePane().plainScene().direction});
        view_->fit();
    }
    followSelection();
}

void SideTree::followSelection() {
    const Document& document = shell_.document();
    Marks marks = view_->marks();
    marks.selected = agreeAbove(document.shownTree(), view_->scene().tree, document.selection())
                         ? std::optional(document.selection())
                         : std::nullopt;
    view_->setMarks(marks);
}

} // namespace espalier
