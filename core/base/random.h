#pragma once

#include <cstdint>
#include <random>
#include <span>

namespace espalier {

// The same numbers on every machine, which the standard distributions and std::shuffle do not promise.
class Random {
public:
    explicit Random(uint64_t seed) : engine_(seed) {}

    uint32_t below(uint32_t limit) { return uint32_t(((engine_() >> 32) * limit) >> 32); }
    double uniform() { return double(engine_() >> 11) * 0x1p-53; }

    template <class T>
    void shuffle(std::span<T> items) {
        for (size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(uint32_t(left))]);
    }

private:
    std::mt19937_64 engine_;
};

} // namespace espalier
