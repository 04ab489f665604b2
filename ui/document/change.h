#pragma once

#include <QFlags>

namespace espalier {

// What a Document's one notice can say.
enum class Change {
    Project = 1 << 0,   // another project altogether; comes with all the others
    Data = 1 << 1,      // study(), source(), and perhaps the schema
    Tree = 1 << 2,      // work().model, grown, pruned or curve
    Recipe = 1 << 3,    // work().recipe
    Guidance = 1 << 4,  // work().guidance
    Shown = 1 << 5,     // shownTree(); comes with Tree too
    Selection = 1 << 6, // selection()
    Ranking = 1 << 7,   // inspection(): it has arrived, or is null while the next is worked out
    Choice = 1 << 8,    // attribute(), choice()
    History = 1 << 9,   // steps(), currentStep(), path(), isModified()
    Busy = 1 << 10,     // isBusy(), activity()
    Versions = 1 << 11, // state().versions
};
Q_DECLARE_FLAGS(Changes, Change)

} // namespace espalier

Q_DECLARE_OPERATORS_FOR_FLAGS(espalier::Changes)
