#pragma once

#include "core/tree/model.h"

namespace espalier {

// One value for each attribute of a schema: a number or a level's index, or NaN if it is unknown.
using RowValues = std::vector<double>;
RowValues valuesOf(const Dataset& data, RowId row);

// What a model answers for one row.
struct Answer {
    int label = -1;
    double value = 0;
    std::vector<double> probabilities;
};

// The way of one row through a model's first tree.
struct Trail {
    struct End {
        Path path;
        double share = 0; // of the row
        Answer answer;    // for a whole row that ends here
    };
    std::vector<std::pair<NodeId, double>> passed; // each node that some of the row reaches, with that share
    std::vector<End> ends;                         // the largest share first
    Answer answer;                                 // the whole model's
};
Trail follow(const Model& model, const RowValues& row);

// Another value for one attribute, under which the model predicts otherwise.
struct Alteration {
    int attribute = -1;
    double value = 0; // one such value, near the row's own
    QString text;     // "Income > 100", "Home = rent or other"
    Answer answer;
    double size = 1; // from 0 to 1; another category, or a value in place of an unknown one, counts as 1
};
// For each attribute the nearest such values, smallest first. A change of a number is measured by the share of
// `training`'s distinct values that it passes, or without that table against the span of the model's cuts.
std::vector<Alteration> alterations(const Model& model, const RowValues& row, const Dataset* training = nullptr);

} // namespace espalier
