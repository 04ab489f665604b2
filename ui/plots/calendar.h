#pragma once

#include <QString>

#include <span>
#include <vector>

// Round moments, for axes and cuts on dates. All values are days since 1970-01-01.
namespace espalier {

struct CalendarStep {
    int months = 0;
    int seconds = 0; // if no months

    double days() const;
    // The nearest multiple: the start of a year, a month, a day, an hour.
    double nearest(double value) const;
    std::vector<double> within(double low, double high) const;
    // A multiple, with no more detail than tells it from its neighbours: "2024", "2024-03", "12:00".
    QString label(double value) const;
};

// From the longest to the shortest.
std::span<const CalendarStep> calendarSteps();
// The shortest step whose labels, with gaps between them, need no more than so many letters over this span.
CalendarStep calendarStepFor(double span, double letters);

} // namespace espalier
