#include "tests/core/io/workbook_bytes.h"
#include "tests/fuzz/read_checks.h"

// An archive as it stands; or else XML parts between form feeds, packed here so that changes get past the checksums.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const QByteArray bytes(reinterpret_cast<const char*>(data), qsizetype(size));
    const QByteArrayList parts = bytes.split('\f');
    using espalier::testing::workbookBytes;
    espalier::fuzzing::checkReading(
        bytes.startsWith("PK") ? bytes : workbookBytes(parts.value(0), parts.value(1), parts.value(2), parts.value(3)),
        {});
    return 0;
}
