#pragma once

#include "core/fit/work.h"

#include <mutex>

namespace espalier {

struct KeptNode;

struct Update {
    Work work;
    int searched = 0;   // the nodes whose best test was looked for again
    QString whyRegrown; // if every node had to be: "a category or class is new"
};

// Takes new rows into a tree. It keeps the rows and count tables of the nodes that it visits, so that the next update
// of its own result only raises counts; any other tree is served too, without that head start.
class Updater {
public:
    // What Workbench(after, work).regrow() gives, pruning included. `work` was grown from `before`, whose table `after`
    // has appended() rows to.
    Update update(const Work& work, const Study& before, const Study& after, const Watch& watch = {});

private:
    struct Memory {
        Tree grown;
        Sample training;
        std::shared_ptr<KeptNode> root;
    };
    std::mutex mutex_;
    Memory memory_;
};

// Keeps every test, and counts the study's rows through them. Its schema may have more categories and classes.
Work withFreshCounts(const Work& work, const Study& study, const Watch& watch = {});

// A pinned test that scores well under the best one allowed at its node.
struct DoubtfulPin {
    Path path;
    double share = 0; // of the best score
    Test best;
};
std::vector<DoubtfulPin> doubtfulPins(const Work& work, const Study& study, const Watch& watch = {});

} // namespace espalier
