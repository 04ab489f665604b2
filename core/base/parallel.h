#pragma once

#include <cstddef>
#include <functional>

namespace espalier {

void runInParallel(size_t count, const std::function<void(size_t)>& body);

// Calls body(0) … body(count − 1), on several threads if that is worthwhile. Calls may nest; exceptions pass through.
template <class Body>
void parallelFor(size_t count, Body body, bool worthwhile = true) {
    if (count >= 2 && worthwhile) {
        runInParallel(count, std::ref(body));
        return;
    }
    for (size_t i = 0; i < count; ++i)
        body(i);
}

// As parallelFor, but the calls start in order, and at most `atOnce` run together.
void parallelInOrder(size_t count, size_t atOnce, const std::function<void(size_t)>& body);

// Calls body(begin, end) for consecutive blocks. Their bounds do not depend on the number of threads.
void parallelBlocks(size_t count, size_t blockSize, const std::function<void(size_t, size_t)>& body);

// Limits the threads of the whole process; 0 lifts the limit.
void limitThreads(int count);
int threadCount();

} // namespace espalier
