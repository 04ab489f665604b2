#pragma once

namespace espalier {

// Prints the exception that is being handled, and gives the exit status.
int reportFailure();

// Memory can also run out in a destructor, in another thread or inside a library, where nothing can catch it. After
// this call, that too ends in a message and the status 1.
void reportUncaughtFailures();

} // namespace espalier
