#pragma once

#include "core/explain/explainer.h"
#include "core/explain/replay.h"

// Questions on a construction: which test, or a leaf; prune, or keep.
namespace espalier {

// The first moment from this one on at which the algorithm, not the analyst, has something to decide; −1 if none.
int nextQuestion(const Replay& replay, int moment);
// The moment at which that decision has been carried out.
int answerMoment(const Replay& replay, int question);

struct Marking {
    bool isRight = false;
    QString comment;
};
// `attribute` is −1 for "leaf". A test that ties with the winner is right.
Marking markTest(const Schema& schema, const Explainer& node, int attribute);
// Where the two sides are equal, keeping and pruning are both right.
Marking markVerdict(const Verdict& verdict, Verdict::Outcome answer);

// Questions on the first nodes of the work's construction, with room for the answers or with the answers worked.
Explanation worksheet(const Study& study, const Replay& replay, bool withAnswers, const Watch& watch = {});

} // namespace espalier
