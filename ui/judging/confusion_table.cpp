#include "ui/judging/confusion_table.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

#include <QHeaderView>
#include <QMouseEvent>

namespace espalier {

class ConfusionTable::Cells : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void reset(const QStringList& classes, std::shared_ptr<const Metrics> metrics) {
        beginResetModel();
        classes_ = classes;
        numbered_ = classes.join("as ").size() > 22;
        metrics_ = std::move(metrics);
        endResetModel();
    }
    bool isCount(const QModelIndex& index) const {
        return index.isValid() && index.row() < actuals() && index.column() < classes_.size();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() || !metrics_ ? 0 : actuals() + 1; }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() || !metrics_ ? 0 : int(classes_.size()) + 1;
    }
    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return isCount(index) ? Qt::ItemIsEnabled | Qt::ItemIsSelectable
                              : Qt::ItemFlags(index.isValid() ? Qt::ItemIsEnabled : Qt::NoItemFlags);
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        if (role == Qt::TextAlignmentRole)
            return int(Qt::AlignCenter);
        return isCount(index) ? count(index.row(), index.column(), role) : margin(index.row(), index.column(), role);
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (!metrics_ || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const bool across = orientation == Qt::Horizontal;
        if (section == (across ? classes_.size() : actuals()))
            return across ? tr("Recall") : tr("Precision");
        if (role == Qt::ToolTipRole)
            return plainTip((across ? tr("Predicted %1") : tr("Actually %1")).arg(nameOf(section)));
        const QString name = nameOf(section).size() > 13 ? nameOf(section).left(12) + "…" : nameOf(section);
        if (!numbered_)
            return (across ? tr("as %1") : tr("is %1")).arg(name.simplified());
        return across ? tr("as %1").arg(section + 1) : QString::number(section + 1) + "  " + name.simplified();
    }

private:
    int actuals() const { return int(metrics_->confusion.size()); }
    QString nameOf(int label) const { return classes_.value(label, tr("unseen")); }

    QVariant count(int actual, int predicted, int role) const {
        const double weight = metrics_->confusion[actual][predicted];
        const Theme& theme = Theme::current();
        if (role == Qt::DisplayRole)
            return roundedText(weight);
        if (role == Qt::ToolTipRole)
            return plainTip(tr("%1 of class %2, predicted as %3. Click to light the leaves that they reach.")
                                .arg(rowsText(weight), nameOf(actual), nameOf(predicted)));
        if (role == Qt::ForegroundRole)
            return weight > 0 ? theme.text : theme.mutedText;
        if (role != Qt::BackgroundRole || weight <= 0)
            return {};
        QColor tint = actual == predicted ? theme.accent : theme.warning;
        tint.setAlphaF(
            float(0.06 + 0.2 * weight / (actual < classes_.size() ? metrics_->classes[actual].weight : weight)));
        return tint;
    }

    QVariant margin(int row, int column, int role) const {
        const bool isRecall = column == classes_.size();
        const int label = isRecall ? row : column;
        if (label >= classes_.size())
            return {};
        const ClassMetrics& scores = metrics_->classes[label];
        const auto share = [](std::optional<double> figure) { return figure ? percentText(*figure, 1) : "—"; };
        if (role == Qt::DisplayRole)
            return share(isRecall ? scores.recall : scores.precision).replace("100.0", "100");
        if (role == Qt::ToolTipRole)
            return plainTip(tr("%1: precision %2, recall %3, F1 %4, AUC %5")
                                .arg(nameOf(label), share(scores.precision), share(scores.recall), share(scores.f1),
                                     scores.auc ? roundedText(*scores.auc) : "—"));
        return role == Qt::ForegroundRole ? Theme::current().mutedText : QVariant();
    }

    QStringList classes_;
    bool numbered_ = false; // the names are too long to head the columns
    std::shared_ptr<const Metrics> metrics_;
};

ConfusionTable::ConfusionTable() : cells_(new Cells(this)) {
    setNames(this, "confusion", tr("Confusion matrix"));
    setModel(cells_);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerPixel);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionsClickable(false);
        header->setHighlightSections(false);
        header->setSectionResizeMode(QHeaderView::Fixed);
    }
}

void ConfusionTable::present(const QStringList& classes, std::shared_ptr<const Metrics> metrics) {
    const double largest = std::ranges::max_element(metrics->classes, {}, &ClassMetrics::weight)->weight;
    const int least = fontMetrics().horizontalAdvance(roundedText(largest) + "00") + 4;
    cells_->reset(classes, std::move(metrics));
    horizontalHeader()->setFont(resized(font(), -1));
    verticalHeader()->setFont(resized(font(), -1));
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + (classes.size() > 3 ? 6 : 12));
    for (int column = 0; column <= classes.size(); ++column)
        setColumnWidth(
            column, std::max({least, fontMetrics().horizontalAdvance(column < classes.size() ? "100%" : "100.0%") + 10,
                              horizontalHeader()->sectionSizeHint(column)}));
    updateGeometry();
}

QSize ConfusionTable::sizeHint() const {
    return {verticalHeader()->sizeHint().width() + horizontalHeader()->length() + 12, 0};
}

void ConfusionTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    const QModelIndex cell = selectedIndexes().value(0);
    if (chosen)
        chosen(cell.row(), cell.column());
}

void ConfusionTable::mousePressEvent(QMouseEvent* event) {
    const QModelIndex cell = indexAt(event->pos());
    if (!cells_->isCount(cell) || selectionModel()->isSelected(cell))
        clearSelection();
    else
        QTableView::mousePressEvent(event);
}

} // namespace espalier
