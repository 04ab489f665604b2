#pragma once

#include "core/grow/guidance.h"

namespace espalier {

// A rule as the command line spells it:
//   Forbid COL[@SCOPE]   Force COL@SCOPE   Before A,B   Cost COL=N   Round COL=STEP   Admit COL
//   Split PATH:TEST      Leaf PATH[=CLASS]
// A TEST is COL<=N (or N|N|… for intervals), COL=A,B (against the rest, or A,B|C|… for groups), COL=? or COL alone.
// Names may hold any of these signs: the text is matched against the names that the schema has.
// Bad syntax is a UsageError, a column that is not there an Error.
Rule parseRule(Rule::Kind kind, const QString& text, const Schema& schema);

} // namespace espalier
