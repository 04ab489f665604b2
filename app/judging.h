#pragma once

#include "app/command.h"
#include "core/fit/inspector.h"

namespace espalier {

class JsonWriter;

// A further part of a command's answer, in both forms.
struct Appendix {
    QString text;
    std::function<void(JsonWriter&)> writeMembers = [](JsonWriter&) {};
};

// For `rank`: --stability and --look-ahead.
Options nodeJudgingOptions();
Appendix judgeNode(const Study& study, const Work& work, const Path& path, const Arguments& arguments);

// For `show`.
Option priceOption();
Appendix priceAppendix(const Study& study, const Work& work);

} // namespace espalier
