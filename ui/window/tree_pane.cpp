#include "ui/window/tree_pane.h"

#include "core/grow/queue.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/theme/widgets.h"
#include "ui/tree_view/tree_view.h"
#include "ui/window/message_bar.h"
#include "ui/window/shell.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>

namespace espalier {

TreePane::TreePane(Shell& shell)
    : shell_(shell), view_(new TreeView), messages_(new MessageBar("messageBar")),
      banner_(new MessageBar("banner", false)), column_(new QVBoxLayout(this)), row_(new QHBoxLayout) {
    setNames(view_, "treeView", tr("The tree"));
    setObjectName("treePane");
    setFocusProxy(view_);
    setMinimumSize(280, 160);
    column_->setContentsMargins(0, 0, 0, 0);
    column_->setSpacing(0);
    column_->addWidget(banner_);
    column_->addWidget(messages_);
    column_->addLayout(row_, 1);
    row_->setSpacing(1);
    row_->addWidget(view_, 1);

    Document* document = &shell.document();
    connect(document, &Document::changed, this, &TreePane::mirror);
    connect(view_, &TreeView::selectRequested, document, &Document::select);
    connect(view_, &TreeView::foldToggled, this, &TreePane::toggleFold);
    connect(view_, &TreeView::previewAccepted, this, [this] { shell_.command("apply")->trigger(); });
    connect(view_, &TreeView::focusClassRequested, this, [this](int label) {
        usual_.focusClass = label;
        updateMarks();
    });
    connect(view_, &TreeView::menuRequested, this, [this, document](const Path& path, const QPoint& position) {
        document->select(path);
        shell_.menu(Shell::Menu::Node)->popup(position);
    });
}

void TreePane::addAbove(QWidget* strip) {
    column_->insertWidget(column_->count() - 1, strip);
}

void TreePane::addBeside(QWidget* widget) {
    row_->addWidget(widget, 1);
}

void TreePane::mirror(Changes what) {
    Document& document = shell_.document();
    if (!document.isOpen() || !(what & (Change::Shown | Change::Selection | Change::Choice | Change::Ranking)))
        return;
    if (what & Change::Project)
        layers_.clear();
    if (view_->scene().schema != document.work().model.schema) {
        folded_.clear();
        usual_ = {};
    }
    if (what & Change::Selection) {
        NodeId id = RootId;
        for (const int branch : document.selection()) {
            folded_.remove(id);
            id = childId(id, branch);
        }
    }
    if (what & Change::Shown) {
        numberOpenNodes();
        // A fold must not hide what later grows from a leaf.
        if (!folded_.isEmpty() && !document.visitor())
            for (const Outline::Entry& entry : Outline(document.shownTree()))
                if (entry.node->isLeaf())
                    folded_.remove(entry.id);

        if (document.visitor() && !document.visitor()->caption.isEmpty())
            banner_->post(document.visitor()->caption, false, tr("Back to your tree"),
                          [&document] { document.stopShowing(); });
        else if (!document.study())
            banner_->post(
                tr("You can look at this tree and export it, but not change it. %1").arg(document.state().whyNoData),
                true, tr("Find the table…"), [this] { shell_.command("findTable")->trigger(); });
        else
            banner_->dismiss();
    }
    usual_.selected = document.selection();
    if (document.inspection())
        usual_.scoreName = document.inspection()->ranking.scoreName;
    updateScene();
    updateMarks();
    if (what & Change::Project)
        view_->fit();
}

void TreePane::numberOpenNodes() {
    const Document& document = shell_.document();
    const auto work = [tree = document.shownTree(), order = orderOf(document.work().recipe)](const Watch&) {
        const Outline outline(tree);
        QHash<NodeId, int> places;
        for (const int index : queueOf(outline, order))
            places.insert(outline[index].id, int(places.size()));
        return places;
    };
    jobs_.run("queue", work, [this](QHash<NodeId, int> places) {
        usual_.queuePlaces = std::move(places);
        updateMarks();
    });
}

Scene TreePane::plainScene() const {
    return {shell_.document().work().model.schema, shell_.document().shownTree(), direction_, folded_};
}

void TreePane::updateScene() {
    const Document& document = shell_.document();
    if (!document.isOpen())
        return;
    Scene scene = plainScene();
    if (document.choice() && document.choice()->preview)
        scene.preview = {document.selection(), document.choice()->preview};
    if (scene != view_->scene())
        view_->setScene(scene);
}

void TreePane::setMarks(const QObject* owner, const Marks& marks) {
    std::erase_if(layers_, [owner](const auto& layer) { return layer.first == owner; });
    layers_.emplace_back(owner, marks);
    updateMarks();
}

void TreePane::updateMarks() {
    Marks all = usual_;
    for (const auto& [owner, layer] : layers_) {
        all.doomed.unite(layer.doomed);
        all.lit.insert(layer.lit);
        all.badges.insert(layer.badges);
        all.details.insert(layer.details);
        if (!layer.otherStats.isEmpty() && (layer.drawsOtherBar || !all.drawsOtherBar)) {
            all.otherStats = layer.otherStats;
            all.drawsOtherBar = layer.drawsOtherBar;
        }
        if (layer.focusClass >= 0)
            all.focusClass = layer.focusClass;
    }
    view_->setMarks(all);
}

void TreePane::toggleFold(const Path& path) {
    Document& document = shell_.document();
    const NodePtr node = document.shownTree().find(path);
    if (!node || node->isLeaf())
        return;
    if (!folded_.remove(idOf(path))) {
        if (isWithin(document.selection(), path))
            document.select(path);
        folded_.insert(idOf(path));
    }
    updateScene();
}

void TreePane::unfoldAll() {
    folded_.clear();
    updateScene();
}

void TreePane::setDirection(Direction direction) {
    direction_ = direction;
    updateScene();
    view_->fit();
}

} // namespace espalier
