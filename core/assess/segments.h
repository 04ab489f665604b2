#pragma once

#include "core/base/watch.h"
#include "core/data/dataset.h"
#include "core/tree/tree.h"

namespace espalier {

struct Interval {
    double low = 0;
    double high = 0;
};
// Wilson's 95% interval for a share of so many rows.
Interval shareInterval(double share, double count);

// A leaf seen as a segment of the population. Its rate is the share of one class, or for regression the mean.
struct Segment {
    int index = 0;  // in the outline
    int label = -1; // the class whose rate this is
    double weight = 0;
    double rate = 0;
    std::optional<double> lift; // the rate over that of all rows, if that is above 0

    struct HeldOut {
        double weight = 0;
        double rate = 0;
        std::optional<Interval> interval; // 95%
    };
    std::optional<HeldOut> heldOut; // absent if no held-out row gets here

    enum class Verdict {
        Fades, // on held-out rows it falls back towards the rate of all rows, or past it, by more than chance
        TooFew,
        Holds,
    };
    Verdict verdict = Verdict::TooFew;
};

inline constexpr int OwnClass = -1;
// With two classes the rarer one, which is what one usually looks for; otherwise OwnClass.
int classOfInterest(const Stats& root);

// One for each leaf that holds training rows. `label` may be OwnClass: for each leaf, the class that it predicts.
std::vector<Segment> segmentsOf(const Outline& outline, const Study& study, int label, const Watch& watch = {});

} // namespace espalier
