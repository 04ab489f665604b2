#include "tests/fuzz/read_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    espalier::fuzzing::checkReading("@relation r\n" + QByteArray(reinterpret_cast<const char*>(data), qsizetype(size)),
                                    {});
    return 0;
}
