#pragma once

#include "core/fit/workbench.h"
#include "core/io/project.h"

namespace espalier {

// The tree that a step of a lesson shows. It is built afresh, so a step is the same however it is reached.
struct LessonTree {
    Recipe recipe;
    int splits = 0;
    bool grown = false;
    bool pruned = false;

    Work build(const Study& study, const Watch& watch) const;
    bool operator==(const LessonTree&) const = default;
};

struct LessonStep {
    QString text;
    LessonTree tree;
    Path node;
    QString attribute;  // the candidate to choose, if not the winner
    QString arithmetic; // a topic of that tab, if it is to be shown
    QStringList tabs;
    QString view;   // "playback", "pruning-playback", "exercise", "pruning-exercise", or what to set side by side
    int leaves = 0; // side by side: the limit, and the splits already made
    int splitsShown = 0;
};

struct Lesson {
    QString name;
    QString title;
    Source source;
    std::vector<LessonStep> steps;
};

// Those in resources/lessons, in the order of their file names.
std::vector<Lesson> builtInLessons();

} // namespace espalier
