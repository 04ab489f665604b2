#include "tests/fuzz/read_checks.h"

using namespace espalier;

// Delimited text and the typing step. The first byte makes the analyst's choices.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size == 0)
        return 0;
    const auto has = [&](int bit) { return (data[0] >> bit & 1) != 0; };
    ReadOptions options;
    if (has(0))
        options.columns["a"] = {.type = ColumnType(data[0] >> 1 & 3), .mergeCase = has(3)};
    if (has(3))
        options.file = {.decimal = has(1) ? ',' : '.', .dateOrder = DateOrder(has(2))};
    if (has(4))
        options.target = "y";
    if (has(6))
        options.firstFile.emplace();
    if (has(7))
        options.file.encoding = "windows-1250";
    fuzzing::checkReading(QByteArray(reinterpret_cast<const char*>(data) + 1, qsizetype(size) - 1), options);
    return 0;
}
