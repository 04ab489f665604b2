#include "core/base/error.h"
#include "tests/support/exercise.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace espalier;
    // The checksum would turn nearly every input away before it was used.
    const QByteArray bytes = QByteArray(reinterpret_cast<const char*>(data), qsizetype(size)) + ' ';
    std::optional<Project> project;
    try {
        project = parseProject(bytes, "fuzzed.espalier");
    } catch (const Error&) {
        return 0;
    }
    testing::exercise(*project);
    return 0;
}
