#include "tests/support/suite.h"

namespace espalier::testing {

QString dataFile(const QString& name) {
    return QStringLiteral(ESPALIER_TEST_DATA "/") + name;
}

} // namespace espalier::testing
