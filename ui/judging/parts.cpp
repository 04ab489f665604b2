#include "ui/judging/parts.h"

#include "core/base/error.h"
#include "ui/diagram/scene.h"
#include "ui/document/document.h"
#include "ui/theme/widgets.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QMenu>

namespace espalier {

Model modelOnShow(const Document& document) {
    const Model& own = document.work().model;
    return document.shownTree() == own.tree() ? own : Model{own.schema, {document.shownTree()}, own.decision};
}

TabFrame::TabFrame(QWidget* tab) : column(new QVBoxLayout(tab)), controls(new QHBoxLayout) {
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    controls->setContentsMargins(14, 5, 10, 3);
    controls->setSpacing(8);
    column->addLayout(controls);
}

QComboBox* makeChooser(const QString& objectName, const QString& accessibleName, int letters) {
    auto* box = new Chooser(letters);
    setNames(box, objectName, accessibleName);
    setTone(box, "low");
    box->setToolTip(plainTip(accessibleName));
    return box;
}

void offerSorting(QAbstractItemView* view, const std::function<void(int column)>& sort) {
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(view, &QWidget::customContextMenuRequested, view, [view, sort](const QPoint& position) {
        auto* menu = new QMenu(view);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (int column = 0; column < view->model()->columnCount(); ++column) {
            const QString title = view->model()->headerData(column, Qt::Horizontal).toString();
            menu->addAction(menuText(tr("Sort by %1").arg(title.left(60))), view, [view, sort, column] {
                if (column < view->model()->columnCount())
                    sort(column);
            });
        }
        menu->popup(view->viewport()->mapToGlobal(position));
    });
}

Marks marksLighting(const Outline& outline, std::span<const double> figures) {
    Marks marks;
    const double greatest = std::ranges::max(figures);
    for (int index = 0; index < outline.size(); ++index)
        if (figures[index] > 0)
            marks.lit.insert(outline[index].id, figures[index] / greatest);
    return marks;
}

Marks marksOfPartings(const std::vector<Path>& partings) {
    Marks marks;
    for (const Path& path : partings) {
        marks.lit.insert(idOf(path), 0.1);
        marks.badges.insert(idOf(path), tr("differs"));
    }
    return marks;
}

bool isUnfinished(const Tree& tree) {
    return std::ranges::any_of(Outline(tree), [](const Outline::Entry& entry) { return entry.node->isOpen(); });
}

} // namespace espalier
