#pragma once

#include "core/tree/model.h"

namespace espalier {

// Some rows beside what a model predicts for them, as a table of text. Cells are made when they are asked for.
class RowSheet {
public:
    enum Lead { NumberColumn, TargetColumn, PredictionColumn, ErrorColumn };

    RowSheet(const Model& model, const Sample& sample);

    RowSheet errorsOnly() const;
    // Missing values come last either way.
    RowSheet sortedBy(int column, bool descending) const;

    int rowCount() const { return int(order_.size()); }
    int columnCount() const;
    bool isWeighted() const { return !sample_.rows->weights.empty(); }
    QString title(int column) const;
    bool holdsNumbers(int column) const;
    // In full, or with predictions and weights rounded for reading. Empty if missing.
    QString cell(int row, int column, bool exact = false) const;
    // A wrong class. Regression has none.
    bool isWrong(int row) const;
    int wrongCount() const;
    // By weight.
    double wrongShare() const;

private:
    const Schema& schema() const { return *sample_.data->schema; }
    // Null for the columns that are not the table's own.
    const Column* source(int column) const;
    double value(uint32_t position, int column) const;

    Sample sample_;
    std::shared_ptr<const Predictions> predicted_;
    std::vector<uint32_t> order_; // positions in the sample
};

} // namespace espalier
