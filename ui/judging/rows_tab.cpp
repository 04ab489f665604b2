#include "core/assess/row_sheet.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/csv_writer.h"
#include "core/tree/routing.h"
#include "ui/document/document.h"
#include "ui/judging/csv_export.h"
#include "ui/judging/parts.h"
#include "ui/theme/sheet_view.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPushButton>

namespace espalier {
namespace {

// Line 0 is the header.
QStringList sheetLine(const RowSheet& sheet, int line) {
    QStringList cells;
    for (int column = 0; column < sheet.columnCount(); ++column)
        cells << (line == 0 ? sheet.title(column) : sheet.cell(line - 1, column, true));
    return cells;
}

class SheetModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const std::shared_ptr<const RowSheet>& sheet() const { return sheet_; }
    void setSheet(std::shared_ptr<const RowSheet> sheet) {
        beginResetModel();
        sheet_ = std::move(sheet);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() || !sheet_ ? 0 : sheet_->rowCount();
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() || !sheet_ ? 0 : sheet_->columnCount();
    }
    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const int column = index.column();
        if (role == Qt::DisplayRole)
            return sheet_->cell(index.row(), column);
        if (role == Qt::ForegroundRole && column == RowSheet::NumberColumn)
            return Theme::current().mutedText;
        if (role == Qt::ForegroundRole && (column == RowSheet::PredictionColumn || column == RowSheet::ErrorColumn) &&
            sheet_->isWrong(index.row()))
            return Theme::current().warning;
        return role == Qt::TextAlignmentRole ? alignment(column) : QVariant();
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section >= columnCount({}))
            return {};
        if (role == Qt::DisplayRole || role == Qt::ToolTipRole)
            return role == Qt::DisplayRole ? sheet_->title(section) : plainTip(sheet_->title(section));
        return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
    }

private:
    QVariant alignment(int column) const {
        return int((sheet_->holdsNumbers(column) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }

    std::shared_ptr<const RowSheet> sheet_;
};

class RowsTab : public Tab {
public:
    explicit RowsTab(Shell& shell) : Tab(shell, Change::Shown | Change::Selection) {
        table_->setSelectionBehavior(QAbstractItemView::SelectRows);
        table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
        table_->installEventFilter(this);
        QHeaderView* header = table_->horizontalHeader();
        header->setSectionsClickable(true);
        header->setSortIndicatorShown(true);
        header->setSortIndicator(-1, Qt::AscendingOrder);
        errors_->setObjectName("errorsOnly");
        errors_->setFocusPolicy(Qt::TabFocus);
        count_->setObjectName("rowsCount");
        count_->setContentsMargins(14, 3, 10, 4);
        part_->addItems({tr("Training"), tr("Validation")});
        QPushButton* save = makeButton(tr("Export…"), "exportRowsButton", "link");
        const TabFrame frame(this);
        frame.controls->addWidget(part_);
        frame.controls->addWidget(errors_);
        frame.controls->addStretch();
        frame.controls->addWidget(save);
        frame.column->addWidget(table_, 1);
        frame.column->addWidget(count_);
        connect(part_, &QComboBox::activated, this, &RowsTab::invalidate);
        connect(errors_, &QCheckBox::clicked, this, &RowsTab::invalidate);
        connect(header, &QHeaderView::sortIndicatorChanged, this, &RowsTab::invalidate);
        offerSorting(table_, [header](int column) {
            const bool turns =
                header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::AscendingOrder;
            header->setSortIndicator(column, turns ? Qt::DescendingOrder : Qt::AscendingOrder);
        });
        connect(save, &QPushButton::clicked, this, [this, &shell] {
            if (const auto sheet = model_->sheet())
                exportAsCsv(shell, exports_, tr("rows"), sheet->rowCount(),
                            [sheet](int line) { return sheetLine(*sheet, line); });
        });
    }

private:
    struct Found {
        std::shared_ptr<const RowSheet> sheet;
        int rows = 0;
        int wrong = 0;
        QString wrongShare;
    };

    void refresh() override {
        const Study& study = *document().study();
        const bool regression = study.schema().isRegression();
        part_->setVisible(study.validation.has_value());
        errors_->setVisible(!regression);
        const bool heldOut = study.validation && part_->currentIndex() == 1;
        const QHeaderView* header = table_->horizontalHeader();
        const auto job = [model = modelOnShow(document()), path = document().selection(), heldOut,
                          sample = heldOut ? *study.validation : study.training,
                          errorsOnly = errors_->isChecked() && !regression, column = header->sortIndicatorSection(),
                          descending = header->sortIndicatorOrder() == Qt::DescendingOrder](const Watch& watch) {
            RowSheet sheet(model, sample.with(rowsAt(model.tree(), path, sample,
                                                     heldOut ? Purpose::Predicting : Purpose::Growing)));
            const QString share = percentText(sheet.wrongShare(), 1);
            Found found{
                {}, sheet.rowCount(), sheet.wrongCount(), sheet.isWeighted() ? tr("%1 by weight").arg(share) : share};
            watch.check();
            if (errorsOnly)
                sheet = sheet.errorsOnly();
            if (column >= 0 && column < sheet.columnCount())
                sheet = sheet.sortedBy(column, descending);
            found.sheet = std::make_shared<const RowSheet>(std::move(sheet));
            return found;
        };
        jobs().run("rows", job, [this, regression](const Found& found) {
            model_->setSheet(found.sheet);
            table_->fitColumns();
            count_->setText(regression || found.rows == 0
                                ? rowsText(found.rows)
                                : tr("%1, %2 predicted wrongly (%3)")
                                      .arg(rowsText(found.rows), groupedText(found.wrong), found.wrongShare));
        });
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
            return Tab::eventFilter(watched, event);
        constexpr int MostCells = 200'000;
        const QItemSelectionRange range = table_->selectionModel()->selection().value(0);
        if (!range.isValid())
            return true;
        if (qint64(range.height()) * range.width() > MostCells) {
            shell().complain(tr("That is too much for the clipboard. Export the rows instead."));
            return true;
        }
        QByteArray text = csvLine(sheetLine(*model_->sheet(), 0), Reader::Spreadsheet, '\t');
        for (int row = range.top(); row <= range.bottom(); ++row)
            text += csvLine(sheetLine(*model_->sheet(), row + 1), Reader::Spreadsheet, '\t');
        QApplication::clipboard()->setText(QString::fromUtf8(text));
        return true;
    }

    QComboBox* part_ = makeChooser("rowsPart", tr("Which rows"), 8);
    QCheckBox* errors_ = new QCheckBox(tr("Errors only"));
    QLabel* count_ = new ElidedLabel({}, "muted");
    SheetModel* model_ = new SheetModel(this);
    SheetView* table_ = new SheetView("rowsTable", tr("The node’s rows"), model_);
    Jobs exports_{this}; // these go on while the tab is hidden
};

} // namespace

void installRows(Shell& shell) {
    shell.addTab(Shell::Area::Node, {"rowsTab", tr("Rows"), [&shell] { return new RowsTab(shell); }});
}

} // namespace espalier
