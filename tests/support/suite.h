#pragma once

#include <QObject>
#include <QString>

#include <functional>
#include <memory>

namespace espalier::testing {

bool registerSuite(const char* sourceFile, std::function<std::unique_ptr<QObject>()> make);

// The path of a file in tests/data.
QString dataFile(const QString& name);

} // namespace espalier::testing

// Registers a Qt Test class under the name of its file.
#define ESPALIER_TEST(Class)                                                                                           \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        espalier::testing::registerSuite(__FILE__, [] { return std::make_unique<Class>(); });
