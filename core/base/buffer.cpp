#include "core/base/buffer.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace espalier {

#ifdef __linux__
namespace {

constexpr size_t LargePage = size_t(2) << 20;

// What a block takes in large pages, or 0 if too much of them would be wasted.
size_t inLargePages(size_t bytes) {
    const size_t rounded = (bytes + LargePage - 1) / LargePage * LargePage;
    return rounded > bytes + bytes / 2 ? 0 : rounded;
}

// Blocks that bypass the heap, where they would leave holes that count as memory in use. The last few to be freed are
// kept for the next takers, since the system clears every page that it hands out.
class LargeBlocks {
public:
    void* take(size_t bytes) {
        if (void* kept = takeKept(bytes))
            return kept;
        size_t room = bytes + LargePage;
        void* const mapped = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped == MAP_FAILED)
            return nullptr;
        void* block = mapped;
        std::align(LargePage, bytes, block, room);
        munmap(mapped, bytes + LargePage - room);
        munmap(static_cast<char*>(block) + bytes, room - bytes);
        madvise(block, bytes, MADV_HUGEPAGE);
        return block;
    }

    void giveBack(void* block, size_t bytes) {
        const std::lock_guard lock(mutex_);
        kept_[count_++] = {block, bytes};
        for (keptBytes_ += bytes; keptBytes_ > MostKept; drop(0))
            munmap(kept_[0].start, kept_[0].bytes);
    }

private:
    static constexpr size_t MostKept = 8 * LargePage;
    struct Block {
        void* start;
        size_t bytes;
    };

    void* takeKept(size_t bytes) {
        const std::lock_guard lock(mutex_);
        for (size_t index = count_; index-- > 0;) {
            if (const Block block = kept_[index]; block.bytes == bytes) {
                drop(index);
                return block.start;
            }
        }
        return nullptr;
    }

    void drop(size_t index) {
        keptBytes_ -= kept_[index].bytes;
        std::shift_left(kept_.begin() + index, kept_.begin() + count_--, 1);
    }

    std::mutex mutex_;
    std::array<Block, MostKept / LargePage + 1> kept_{};
    size_t count_ = 0;
    size_t keptBytes_ = 0;
};

constinit LargeBlocks largeBlocks;

} // namespace
#endif

void* allocateBuffer(size_t bytes) {
#ifdef __linux__
    void* memory = inLargePages(bytes) > 0 ? largeBlocks.take(inLargePages(bytes)) : std::malloc(bytes + 1);
#else
    void* memory = std::malloc(bytes + 1);
#endif
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

void freeBuffer(void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
    if (inLargePages(bytes) > 0) {
        largeBlocks.giveBack(memory, inLargePages(bytes));
        return;
    }
#endif
    std::free(memory);
}

void releaseSpareRoom(std::vector<double>& numbers) {
    if (numbers.size() < numbers.capacity() / 4)
        numbers.shrink_to_fit();
#ifdef __linux__
    constexpr size_t AnyPage = size_t(64) << 10;
    void* spare = numbers.data() + numbers.size();
    if (size_t bytes = (numbers.capacity() - numbers.size()) * sizeof(double);
        std::align(AnyPage, AnyPage, spare, bytes))
        madvise(spare, bytes - bytes % AnyPage, MADV_DONTNEED);
#endif
}

} // namespace espalier
