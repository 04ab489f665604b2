#pragma once

#include "core/assess/tree_changes.h"
#include "core/io/project.h"
#include "core/io/scoring.h"

// What the window and the command line do with a later table.
namespace espalier {

class Updater;

// A table that has been read to be added to a project.
struct NewRows {
    AddedTable file;
    Table table;
    QStringList notes;
};
NewRows readNewRows(const AddedTable& file, const ReadOptions& options, const Schema& schema, const Watch& watch = {});
// The dataset with some of those rows after its own. Errors name the file.
DatasetPtr withNewRows(const Dataset& data, const NewRows& rows, const ReadOptions& options, size_t begin, size_t end);
// Where adding this file goes on: after the rows that have been fed from it, if it came last and is not finished.
size_t nextRowOf(const Source& source, const QString& path);

struct Addition {
    size_t mostRows = SIZE_MAX;
    bool keepsTests = false;
};

struct UpdateReport {
    QString summary;
    QStringList notes;
    std::vector<NodeRemark> remarks; // the doubtful pins, then what changed
    double seconds = 0;              // spent on the tree
};

// Brings a project and its study up to date, and records the table. After a failure both are as they were.
UpdateReport addRows(Project& project, Study& study, const NewRows& rows, const Addition& addition, Updater& updater,
                     const Watch& watch = {});

// Gives a project other tables in place of its own, and keeps every test that fits. `loaded` is what they hold.
UpdateReport carryTreeOver(Project& project, const Source& source, const LoadedStudy& loaded, const Watch& watch = {});

// A table to lay over a model, with its target if it has one.
ScoringTable readForDrift(const QString& path, const ReadOptions& options, const Model& model, const Watch& watch = {});

} // namespace espalier
