#pragma once

#include "core/base/watch.h"
#include "core/io/csv_writer.h"
#include "core/io/output_file.h"
#include "core/io/read_options.h"
#include "core/tree/model.h"

namespace espalier {

// A table laid under a model's schema.
struct ScoringTable {
    DatasetPtr data;
    std::vector<ColumnPtr> kept; // to be copied through
    QStringList notes;
};

struct ScoringRequest {
    QString path;
    ReadOptions options; // the project's, after forSchema()
    bool needsTarget = false;
    QStringList keep; // the names of columns to copy through
};
ScoringTable readForScoring(const ScoringRequest& request, const Model& model, const Watch& watch = {});

// CSV with a line for each row of the data, in order: the kept columns, `prediction`, `p(CLASS)` and `leaf`.
void writePredictions(const Model& model, const ScoringTable& table, Reader reader, const ByteSink& sink,
                      const Watch& watch = {});

} // namespace espalier
