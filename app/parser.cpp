#include "app/parser.h"

#include "core/base/error.h"

#include <QFileInfo>

// Slow to compile, so no other file includes it.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace espalier {
namespace {

Option threadsOption() {
    return {"--threads", "N", tr("Use at most N threads; the result stays the same")};
}

void declare(CLI::App& parser, const Options& options) {
    // Extras and missing words are judged here, in that order, so that a mistyped option is named as such.
    parser.allow_extras();
    for (const Option& option : options) {
        const bool isFlag = option.name.startsWith('-') && option.value.isEmpty();
        const std::string help = option.help.toStdString();
        CLI::Option* declared = isFlag ? parser.add_flag(option.name.toStdString(), help)
                                       : parser.add_option(option.name.toStdString(), CLI::callback_t(), help);
        declared->option_text(option.value.isEmpty() ? " " : option.value.toStdString());
        declared->take_all()->required(option.use == Option::Use::Required);
        if (!option.group.isEmpty())
            declared->group(option.group.toStdString());
    }
}

void refuseExtras(const CLI::App& parser, const Options& options) {
    QStringList names{"--help"};
    for (const Option& option : options)
        names << option.key();
    for (const std::string& extra : parser.remaining()) {
        const QString word = QString::fromStdString(extra);
        const QString name = word.section('=', 0, 0);
        if (word == u"--")
            continue;
        throw UsageError(word.startsWith('-') ? tr("There is no option %1.").arg(name) + didYouMean(name, names)
                                              : tr("“%1” is one word too many.").arg(word));
    }
}

void collect(const CLI::App& parser, const Options& options, Arguments& arguments) {
    for (const Option& option : options) {
        const auto& results = parser.get_option(option.key().toStdString())->results();
        if (results.size() > 1 && option.use != Option::Use::Repeated && !option.value.isEmpty())
            throw UsageError(tr("%1 can be given only once.").arg(option.key()));
        for (const std::string& result : results)
            arguments.add(option.key(), QString::fromStdString(result));
    }
}

// The word in the place of the window's file may be a mistyped command.
void refuseUnknownCommand(const CLI::App& program, const std::vector<Command>& commands) {
    const QString word = QString::fromStdString(program.get_option("FILE")->as<std::string>());
    if (word.isEmpty() || QFileInfo::exists(word) || word.contains('.') || word.contains('/'))
        return;
    QStringList names;
    for (const Command& command : commands)
        names << command.name;
    throw UsageError(tr("There is no command or file “%1”.").arg(word) + didYouMean(word, names));
}

void refuseOptionOfCommand(const CLI::App& program, const std::vector<Command>& commands) {
    const QString name = QString::fromStdString(program.remaining().front()).section('=', 0, 0);
    QStringList owners;
    for (const Command& command : commands)
        if (name.startsWith('-') && std::ranges::count(command.options, name, &Option::key) > 0)
            owners << command.name;
    if (!owners.isEmpty())
        throw UsageError(tr("%1 needs a command before the file: %2.").arg(name, owners.join(", ")));
}

} // namespace

Call parseCall(const std::vector<Command>& commands, int argc, char** argv) {
    CLI::App program(tr("Espalier builds decision trees. Without a command it opens the window.").toStdString(),
                     "espalier");
    program.get_formatter()->column_width(32);
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");
    program.set_version_flag("--version", "espalier " ESPALIER_VERSION, tr("Print the version").toStdString());
    program.set_help_flag("-h,--help", tr("Print this help").toStdString());
    program.footer(
        tr("“espalier COMMAND --help” lists a command's options. F1 in the window opens the manual.").toStdString());
    program.require_subcommand(0, 1);
    const Options own{{"FILE", {}, tr("A table or a project to open in the window")}, threadsOption()};
    declare(program, own);
    for (const Command& command : commands) {
        CLI::App* parser = program.add_subcommand(command.name.toStdString(), command.summary.toStdString());
        declare(*parser->group("Commands")->footer(""), command.options + Options{threadsOption()});
    }

    QString problem;
    try {
        std::vector<const char*> words(argv, argv + argc);
        if (argc > 1 && std::string_view(argv[1]) == "help" && !QFileInfo::exists("help")) {
            words.erase(words.begin() + 1);
            words.push_back("--help");
        }
        program.parse(int(words.size()), words.data());
    } catch (const CLI::CallForHelp&) {
        return {.reply = QString::fromStdString(program.help())};
    } catch (const CLI::CallForVersion&) {
        return {.reply = QString::fromStdString(program.version()) + '\n'};
    } catch (const CLI::ParseError& error) {
        problem = QString::fromUtf8(error.what()) + '.';
    }

    Call call;
    if (argc > 1 && argv[1][0] != '-')
        refuseUnknownCommand(program, commands);
    if (program.get_subcommands().empty() && !program.remaining().empty())
        refuseOptionOfCommand(program, commands);
    refuseExtras(program, own + Options{{"--version"}});
    collect(program, own, call.arguments);
    for (const Command& command : commands) {
        const CLI::App& parser = *program.get_subcommand(command.name.toStdString());
        if (!parser.parsed())
            continue;
        if (call.arguments.has("FILE"))
            throw UsageError(tr("“%1” must come after the command.").arg(call.arguments.value("FILE")));
        const Options options = command.options + Options{threadsOption()};
        refuseExtras(parser, options);
        collect(parser, options, call.arguments);
        call.command = &command;
    }
    if (!problem.isEmpty())
        throw UsageError(problem + ' ' + tr("--help lists what can be given."));
    return call;
}

} // namespace espalier
