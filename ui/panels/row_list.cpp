#include "ui/panels/row_list.h"

#include "ui/theme/look.h"
#include "ui/theme/widgets.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace espalier {

class RowList::Cells : public QAbstractTableModel {
public:
    explicit Cells(RowList& list) : QAbstractTableModel(&list), list_(list) {}

    void reset(int rows, const std::function<void()>& change = {}) {
        beginResetModel();
        rows_ = rows;
        if (change)
            change();
        endResetModel();
    }
    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : int(list_.columns_.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        if (role == Qt::DisplayRole)
            return list_.columns_[index.column()].text(index.row());
        if (role == Qt::ToolTipRole && list_.tip)
            return plainTip(list_.tip(index.row()));
        return role == Qt::SizeHintRole ? QSize(1, list_.scaled(list_.rowHeight_)) : QVariant();
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section >= columnCount({}))
            return {};
        if (role == Qt::DisplayRole)
            return list_.columns_[section].title;
        if (role == Qt::FontRole)
            return resized(list_.font(), -1);
        return role == Qt::TextAlignmentRole ? int(list_.columns_[section].alignment | Qt::AlignVCenter) : QVariant();
    }

private:
    RowList& list_;
    int rows_ = 0;
};

RowList::RowList(const QString& objectName, const QString& accessibleName, int rowHeight)
    : cells_(new Cells(*this)), rowHeight_(rowHeight) {
    setNames(this, objectName, accessibleName);
    header()->setObjectName("rowListHeader");
    setModel(cells_);
    setFrameShape(QFrame::NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setItemsExpandable(false);
    setEditTriggers(NoEditTriggers);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    setMinimumSize(60, 30);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setMinimumSectionSize(16);
}

void RowList::setColumns(std::vector<Column> columns) {
    cells_->reset(rowCount(), [&] { columns_ = std::move(columns); });
    setHeaderHidden(std::ranges::all_of(columns_, &QString::isEmpty, &Column::title));
    sizeColumns();
}

void RowList::sizeColumns() {
    for (int column = 0; column < int(columns_.size()); ++column) {
        const int width = columns_[column].width;
        header()->setSectionResizeMode(column, width > 0 ? QHeaderView::Fixed : QHeaderView::Stretch);
        if (width > 0)
            header()->resizeSection(column, scaled(width));
    }
}

void RowList::setRowCount(int count) {
    const int place = verticalScrollBar()->value();
    cells_->reset(count);
    sizeColumns();
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(place);
}

int RowList::rowCount() const {
    return cells_->rowCount({});
}

int RowList::scaled(int pixels) const {
    return pixels * fontInfo().pixelSize() / UsualFontPixels;
}

void RowList::mark(int row) {
    const QScopedValueRollback quiet(quiet_, true);
    if (row >= 0 && row < rowCount())
        setCurrentIndex(cells_->index(row, 0));
    else
        selectionModel()->clear();
}

int RowList::markedRow() const {
    return currentIndex().row();
}

void RowList::drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const Theme& theme = Theme::current();
    const int row = index.row();
    if (tintsRows && row == markedRow())
        drawRowTint(*painter, {0, option.rect.top(), viewport()->width(), option.rect.height()}, true, hasFocus());
    const bool spans = isFirstColumnSpanned(row, {});
    const int count = spans ? 1 : int(columns_.size());
    for (int column = 0; column < count; ++column) {
        const Column& each = columns_[column];
        const QRect cell(columnViewportPosition(column), option.rect.top(),
                         spans ? header()->length() : columnWidth(column), option.rect.height());
        const QRect inner = cell.adjusted(column == 0 ? 14 : 6, 0, column + 1 == count ? -14 : -6, 0);
        painter->save();
        painter->setClipRect(cell, Qt::IntersectClip);
        if (each.paint)
            each.paint(*painter, inner, row);
        else
            drawElided(*painter, inner, each.text(row), font(), each.muted ? theme.mutedText : theme.text,
                       each.alignment);
        painter->restore();
    }
}

void RowList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTreeView::currentChanged(current, previous);
    viewport()->update();
    if (!quiet_ && picked && current.isValid() && current.row() != previous.row())
        picked(current.row());
}

void RowList::mousePressEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    pressHandled_ = row >= 0 && event->button() == Qt::LeftButton && pressed && pressed(row, event->pos());
    if (pressHandled_ || row < 0)
        return;
    mark(row);
    // Also for the row that is marked already, which may be so only by default.
    if (picked)
        picked(row);
}

void RowList::mouseDoubleClickEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    if (row >= 0 && activated && !pressHandled_ && event->button() == Qt::LeftButton)
        activated(row);
}

void RowList::keyPressEvent(QKeyEvent* event) {
    const int row = markedRow();
    if (row >= 0 && keyPressed && keyPressed(row, event->key()))
        return;
    if (row >= 0 && activated && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        return activated(row);
    QTreeView::keyPressEvent(event);
}

void RowList::focusInEvent(QFocusEvent* event) {
    const QScopedValueRollback quiet(quiet_, true);
    QTreeView::focusInEvent(event);
}

void RowList::changeEvent(QEvent* event) {
    QTreeView::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        sizeColumns();
}

} // namespace espalier
