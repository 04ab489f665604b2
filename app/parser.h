#pragma once

#include "app/command.h"

namespace espalier {

struct Call {
    const Command* command = nullptr; // null: the window, on arguments.value("FILE") if that is given
    Arguments arguments;
    QString reply; // if set, the caller only asked for this: the help or the version
};

// A wrong call is a UsageError. Every command also takes --threads and --help.
Call parseCall(const std::vector<Command>& commands, int argc, char** argv);

} // namespace espalier
