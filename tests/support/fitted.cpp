#include "tests/support/fitted.h"

#include "core/fit/workbench.h"
#include "core/io/read_table.h"

namespace espalier::testing {
namespace {

Work fitWords(const Study& study, const QString& words) {
    Recipe recipe(words.section(' ', 0, 0));
    for (const QString& setting : words.split(' ').mid(1))
        recipe = recipe.with(setting.section('=', 0, 0), setting.section('=', 1));
    return Workbench::fit(study, recipe);
}

} // namespace

Fitted fitFile(const QString& path, const QString& target, const QString& recipe) {
    const Source source{path, {.target = target}};
    const LoadedStudy loaded = loadStudy(source);
    return {{source, loaded.fingerprint, fitWords(loaded.study, recipe)}, loaded.study};
}

Fitted fitText(const QString& csv, const QString& recipe, const QString& weight) {
    const Table table = readText(csv, {.target = "y", .weight = weight}).table;
    const Study study{Sample::usable(Dataset::forLearning(table, "y", weight))};
    return {{.work = fitWords(study, recipe)}, study};
}

Sample sampleFor(const Model& model, const QString& csv) {
    const Table table = readText(csv, ReadOptions().forSchema(*model.schema)).table;
    return Sample::usable(Dataset::match(table, model.schema, model.attributesUsed(), true).data);
}

} // namespace espalier::testing
