#pragma once

#include "core/base/random.h"
#include "core/fit/inspector.h"
#include "core/fit/workbench.h"
#include "core/io/read_options.h"

// Short ways to state tables, recipes and trees in the engine's tests.
namespace espalier::engine {

// The target is the column `y`, unless the options name another.
Study studyOfText(const QString& csv, ReadOptions options = {});
// Rows as "1:A 2:B ?:B", with the attribute `x`.
Study studyOfPairs(const QString& pairs);
Study studyOfFile(const QString& name, const QString& target, ReadOptions options = {});
// A file in tests/data, laid under a schema.
Sample sampleOfFile(const QString& name, const SchemaPtr& schema);

// "cart min-leaf=5 cp=0".
Recipe recipeOf(const QString& words);
Candidate candidateFor(const Ranking& ranking, const Schema& schema, const QString& attribute);
Ranking rootRanking(const Study& study, const Recipe& recipe, const Guidance& guidance = {});

// "(x ≤ 1.5: A, B)". With `inFull`, also every node's weight, stop rule and step.
QString sketch(const Work& work, bool inFull = false);

struct RandomTable {
    int rows = 60;
    int classes = 2; // 0 for regression
    double missing = 0;
    bool weighted = false;
    int levels = 5;
};
// Two fine numbers, a coarse one, an ordinal and two nominals, of which the target depends on some.
Study randomStudy(Random& random, const RandomTable& shape);

// Empty if the numbers are close, or else a complaint.
QString distanceFault(double actual, double expected, double tolerance);

} // namespace espalier::engine

#define COMPARE_NEAR(actual, expected, tolerance) QCOMPARE(distanceFault(actual, expected, tolerance), QString())
