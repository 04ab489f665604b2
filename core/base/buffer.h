#pragma once

#include <memory>
#include <vector>

namespace espalier {

// A large block asks for large pages, which are quicker to get and to read at random.
void* allocateBuffer(size_t bytes);
void freeBuffer(void* memory, size_t bytes);

// Gives back the memory beyond the last number, without a copy where that would save little.
void releaseSpareRoom(std::vector<double>& numbers);

template <class T>
struct UnfilledAllocator : std::allocator<T> {
    T* allocate(size_t count) { return static_cast<T*>(allocateBuffer(count * sizeof(T))); }
    void deallocate(T* memory, size_t count) { freeBuffer(memory, count * sizeof(T)); }
    template <class U>
    struct rebind { // NOLINT(readability-identifier-naming): the standard's name
        using other = UnfilledAllocator<U>;
    };
    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    template <class U, class... Arguments>
    void construct(U* place, Arguments&&... arguments) {
        std::construct_at(place, std::forward<Arguments>(arguments)...);
    }
};

// A vector whose resize leaves numbers unset, for large arrays that are about to be overwritten.
template <class T>
using Buffer = std::vector<T, UnfilledAllocator<T>>;

} // namespace espalier
