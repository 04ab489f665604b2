#pragma once

#include "core/io/json_writer.h"
#include "core/io/project.h"

namespace espalier {

// Writes the members that describe a project's tree into an open object: what `show --json` prints.
void writeSummary(JsonWriter& out, const Project& project);

// The members that describe a test, for people and scripts: attribute, kind, text, and threshold or groups.
void describeTest(JsonWriter& out, const Schema& schema, const Test& test);

// An object with the attributes whose figure is above 0, the greatest first.
void writeByAttribute(JsonWriter& out, const Schema& schema, std::span<const double> figures);

} // namespace espalier
