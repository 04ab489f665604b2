#include "app/failure.h"
#include "app/parser.h"
#include "app/terminal.h"
#include "app/window.h"
#include "core/base/parallel.h"

#include <QGuiApplication>
#include <QLoggingCategory>

namespace espalier {
namespace {

std::vector<Command> allCommands() {
    return {inspectCommand(), rankCommand(),     growCommand(),   pruneCommand(), showCommand(),
            predictCommand(), evaluateCommand(), updateCommand(), driftCommand(), exportCommand()};
}

void runCommand(const Command& command, const Arguments& arguments, char** argv) {
    int argc = 1; // the rest is not for Qt, which would take some of it as its own options
    std::unique_ptr<QCoreApplication> application;
    if (command.needsFonts && command.needsFonts(arguments)) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // Its remarks on the missing desktop session mean nothing to a command.
        QLoggingCategory::setFilterRules("default.warning=false");
        application = std::make_unique<QGuiApplication>(argc, argv);
    } else {
        application = std::make_unique<QCoreApplication>(argc, argv);
    }
    QCoreApplication::setApplicationVersion(ESPALIER_VERSION);
    command.run(arguments);
}

int run(int argc, char** argv) {
    const std::vector<Command> commands = allCommands();
    const Call call = parseCall(commands, argc, argv);
    limitThreads(call.arguments.integer("--threads", 1).value_or(0));
    if (!call.reply.isEmpty())
        print(call.reply);
    else if (call.command)
        runCommand(*call.command, call.arguments, argv);
    else
        return runWindow(argc, argv, call.arguments.value("FILE"));
    flushOutput();
    return 0;
}

} // namespace
} // namespace espalier

int main(int argc, char** argv) {
    espalier::reportUncaughtFailures();
    try {
        return espalier::run(argc, argv);
    } catch (const std::exception&) {
        return espalier::reportFailure();
    }
}
