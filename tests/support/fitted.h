#pragma once

#include "core/io/project.h"

namespace espalier::testing {

struct Fitted {
    Project project;
    Study study;

    const Model& model() const { return project.work.model; }
};

// Grows a project as `espalier grow` does. The recipe is a method and its settings: "cart min-leaf=5 max-depth=4".
Fitted fitFile(const QString& path, const QString& target, const QString& recipe = "auto");
// The same for a table given as CSV text, whose target is `y`. The project has no source.
Fitted fitText(const QString& csv, const QString& recipe = "auto min-leaf=1 prune=none", const QString& weight = {});
// CSV text laid under a model's schema, with its target.
Sample sampleFor(const Model& model, const QString& csv);

} // namespace espalier::testing
