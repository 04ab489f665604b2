#pragma once

#include <QtEndian>

#include <array>
#include <bit>

namespace espalier::readers {

// The commonest cell in a large table: at most eight digits, with or without a minus and a decimal mark. A general
// parser spends most of its time there on mispredicted branches, so this one converts all digits at once. The result
// is correctly rounded, being one division of two exact doubles.
struct ShortDecimal {
    static constexpr int BytesRead = 11;

    double value = 0;
    const char* end = nullptr; // null if there are no digits; may be inside a longer number

    ShortDecimal(const char* begin, char mark) {
        static constexpr std::array<double, 9> Powers{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
        const int minus = *begin == '-' ? 1 : 0;
        const char* first = begin + minus;
        const uint64_t before = digitsAt(first);
        const int whole = leadingDigits(before);
        if (whole == 0 || whole == 8)
            return;
        const int marks = first[whole] == mark ? 1 : 0;
        const uint64_t wholeBytes = (uint64_t(1) << (8 * whole)) - 1;
        uint64_t digits = (before & wholeBytes) | (digitsAt(first + marks) & ~wholeBytes);
        const int count = leadingDigits(digits);
        digits <<= 64 - 8 * count;
        digits = (digits * 10 + (digits >> 8)) & 0x00FF'00FF'00FF'00FF;
        digits = (digits * 100 + (digits >> 16)) & 0x0000'FFFF'0000'FFFF;
        digits = (digits * 10'000 + (digits >> 32)) & 0xFFFF'FFFF;
        value = double(int64_t(digits) * (1 - 2 * minus)) / Powers[count - whole];
        end = first + count + marks;
    }

private:
    // Eight bytes, the first lowest, in which each digit has become its value.
    static uint64_t digitsAt(const char* at) { return qFromLittleEndian<quint64>(at) ^ 0x3030'3030'3030'3030; }
    static int leadingDigits(uint64_t bytes) {
        return std::countr_zero(((bytes + 0x7676'7676'7676'7676) | bytes) & 0x8080'8080'8080'8080) / 8;
    }
};

} // namespace espalier::readers
