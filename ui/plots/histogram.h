#pragma once

#include "core/fit/inspector.h"

namespace espalier {

// A numeric attribute's Profile reduced to what a plot has room for.
struct Histogram {
    double first = 0; // the lower edge of the first bar
    double width = 1;
    CountTable bars; // the outer two also hold the far outliers
    std::vector<double> missing;
    double centre = 0;

    struct Point {
        double cut;
        double score;
        bool boundary;
    };
    std::vector<Point> curve; // the allowed cuts; where there are very many, the best of each stretch
    QString scoreName;

    double least = 0; // of the values
    double greatest = 0;
    double smallestGap = 0;

    static Histogram of(const Profile& profile);
    double last() const { return first + width * bars.size(); }
    // The roundest number within `tolerance` that leaves a value on either side; a multiple of `step`, if positive.
    std::optional<double> roundCut(double value, double tolerance, double step) const;
    // The same among years, months, days and, if the values are that close, times of day.
    std::optional<double> roundDate(double value, double tolerance) const;
    bool divides(double cut) const { return cut >= least && cut < greatest; }
};

} // namespace espalier
