#include "core/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>

namespace espalier {

void runInParallel(size_t count, const std::function<void(size_t)>& body) {
    // Isolated, so that a waiting thread never starts an outer task, and so that an exception
    // elsewhere cannot end this loop early in silence.
    tbb::this_task_arena::isolate([&] {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(size_t(0), count, body, context);
    });
}

void parallelInOrder(size_t count, size_t atOnce, const std::function<void(size_t)>& body) {
    std::atomic<size_t> started = 0;
    parallelFor(atOnce, [&](size_t) {
        for (size_t i = started++; i < count; i = started++)
            body(i);
    });
}

void parallelBlocks(size_t count, size_t blockSize, const std::function<void(size_t, size_t)>& body) {
    parallelFor((count + blockSize - 1) / blockSize,
                [&](size_t block) { body(block * blockSize, std::min(count, (block + 1) * blockSize)); });
}

void limitThreads(int count) {
    static std::optional<tbb::global_control> limit;
    limit.reset();
    if (count > 0)
        limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

int threadCount() {
    return int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

} // namespace espalier
