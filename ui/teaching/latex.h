#pragma once

#include "core/explain/explanation.h"

namespace espalier {

// For the body of a document that has loaded amsmath.
QString explanationLatex(const Explanation& explanation);

} // namespace espalier
