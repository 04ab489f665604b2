#include "ui/theme/sheet_view.h"

#include "ui/theme/widgets.h"

#include <QHeaderView>

namespace espalier {
namespace {

constexpr int WidestCell = 140;
constexpr int CellMargins = 24;
constexpr int MostColumnsFitted = 200;
constexpr int RowsProbed = 8;

// Under a style sheet a header clips its titles, and never shortens them.
class ElidingHeader : public QHeaderView {
public:
    ElidingHeader() : QHeaderView(Qt::Horizontal) {}

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
        QHeaderView::initStyleOptionForIndex(option, section);
        option->text = fontMetrics().elidedText(option->text, Qt::ElideRight, sectionSize(section) - CellMargins);
    }
};

} // namespace

SheetView::SheetView(const QString& objectName, const QString& accessibleName, QAbstractItemModel* cells) {
    setNames(this, objectName, accessibleName);
    setTone(this, "sheet");
    setHorizontalHeader(new ElidingHeader);
    verticalHeader()->hide();
    setModel(cells);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
}

// By a few rows spread over the sheet: asking the view would lay out a thousand for each column.
void SheetView::fitColumns() {
    const QFontMetrics metrics = fontMetrics();
    verticalHeader()->setDefaultSectionSize(metrics.height() + 6);
    horizontalHeader()->setFont(resized(font(), -1));
    const int rows = model()->rowCount();
    for (int column = 0; column < std::min(model()->columnCount(), MostColumnsFitted); ++column) {
        int width = metrics.horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString()) + 8;
        for (int probe = 0; probe < RowsProbed && rows > 0; ++probe) {
            const auto row = int(qint64(rows - 1) * probe / (RowsProbed - 1));
            width = std::max(width, metrics.horizontalAdvance(model()->index(row, column).data().toString().left(30)));
        }
        setColumnWidth(column, std::min(width, WidestCell) + CellMargins);
    }
}

} // namespace espalier
