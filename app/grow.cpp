#include "app/learning_options.h"
#include "app/named_files.h"
#include "app/report.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/fit/workbench.h"

namespace espalier {
namespace {

void grow(const Arguments& arguments) {
    const QString table = arguments.value("TABLE");
    checkOutput(arguments, {table, arguments.value("--validation")}, {"espalier"});
    const LearningTask task = learningTask(table, arguments);
    const LoadedStudy& loaded = task.loaded;
    Workbench::Seconds seconds;
    Work work = Workbench::fit(loaded.study, task.recipe, task.guidance, terminalWatch(), &seconds);
    deliverProject({task.source, loaded.fingerprint, std::move(work)}, loaded.study, arguments,
                   {loaded.readSeconds, loaded.prepareSeconds, seconds.grow, seconds.prune});
}

} // namespace

Command growCommand() {
    const Option table{"TABLE", {}, tr("The table to learn from"), Option::Use::Required};
    return {"grow", tr("Grow a tree, prune it and print it"),
            Options{table, projectOutputOption(), jsonOption()} + learningOptions() + Options{setOption()}, grow};
}

} // namespace espalier
