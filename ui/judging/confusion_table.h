#pragma once

#include "core/assess/metrics.h"

#include <QTableView>

namespace espalier {

// The confusion matrix, with each class's recall beside it and its precision below.
class ConfusionTable : public QTableView {
public:
    ConfusionTable();

    void present(const QStringList& classes, std::shared_ptr<const Metrics> metrics);
    QSize sizeHint() const override;

    // Called with −1 for both when no cell of the matrix is chosen any longer.
    std::function<void(int actual, int predicted)> chosen;

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    class Cells;
    Cells* cells_;
};

} // namespace espalier
