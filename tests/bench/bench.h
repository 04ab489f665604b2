#pragma once

#include "core/data/dataset.h"

namespace espalier {

// A seeded table with the target `y`. Of every 20 attributes, 8 carry the signal, 5 echo those and 7 are noise.
struct BenchShape {
    size_t rows = 1'000'000;
    int columns = 20;
    int classes = 2;       // 0 for regression
    bool mixed = false;    // whole numbers, categories and missing cells among the attributes
    int categories = 40;   // of the largest nominal
    double missing = 0;    // in every attribute
    bool noise = false;    // the target depends on nothing
    bool sorted = false;   // by the first attribute
    bool weighted = false; // by the column `w`
};
Table benchTable(const BenchShape& shape);
Study benchStudy(const BenchShape& shape);

// Prints the median time of some runs.
void timeIt(const QString& what, const std::function<void()>& work, int runs = 3);

void benchClicks();
void benchFeatures();
void benchShapes();
void benchWindow();
void benchPictures();
void benchUpdate();

} // namespace espalier
