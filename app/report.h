#pragma once

#include "app/judging.h"
#include "core/io/project.h"

namespace espalier {

struct Timing {
    double read = 0;
    double prepare = 0;
    double grow = 0;
    double prune = 0;
};

// Prints a project's tree and figures, as text or with --json, and notes on guidance that does not apply.
void printProject(const Project& project, const Arguments& arguments, const Timing& timing = {},
                  const Appendix& appendix = {});

// Measures a project's findings, saves it if -o was given, and prints it.
void deliverProject(Project project, const Study& study, const Arguments& arguments, const Timing& timing);

// "Never test Age, everywhere".
QString ruleLine(const Rule& rule, const Work& work);

} // namespace espalier
