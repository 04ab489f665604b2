#pragma once

#include <QTreeView>

#include <functional>

namespace espalier {

// A list with columns in the window's style. It holds no data: cells are asked for as they come into view.
class RowList : public QTreeView {
public:
    struct Column {
        QString title;
        int width = 0; // at the usual font size; 0 takes what is left
        std::function<QString(int row)> text;
        Qt::Alignment alignment = Qt::AlignLeft;
        bool muted = false;
        std::function<void(QPainter&, const QRect&, int row)> paint; // in place of the text
    };

    RowList(const QString& objectName, const QString& accessibleName, int rowHeight = 26);

    // The header shows if any column has a title.
    void setColumns(std::vector<Column> columns);
    // Call it whenever the cells have changed. The list keeps its place.
    void setRowCount(int count);
    int rowCount() const;
    // Selects a row, or none for −1, without calling `picked`.
    void mark(int row);
    int markedRow() const;
    // Pixels at the usual font size, as pixels at the present one.
    int scaled(int pixels) const;

    std::function<QString(int row)> tip;
    std::function<void(int row)> picked;    // by a click or the arrow keys
    std::function<void(int row)> activated; // by a double click or Enter
    // These two see the event first, and return whether they dealt with it.
    std::function<bool(int row, const QPoint& position)> pressed;
    std::function<bool(int row, int key)> keyPressed;
    bool tintsRows = true;

    void keyboardSearch(const QString&) override {} // letters are the window's keys

protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    class Cells;
    void sizeColumns();

    Cells* cells_;
    std::vector<Column> columns_;
    int rowHeight_;
    bool quiet_ = false;
    bool pressHandled_ = false;
};

} // namespace espalier
