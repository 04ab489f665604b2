#pragma once

namespace espalier {

class Shell;

// Fills a new shell with everything that the window can do.
void installFeatures(Shell& shell);

} // namespace espalier
