#pragma once

#include "core/data/dataset.h"
#include "core/search/candidate.h"
#include "core/tree/node.h"

class QPainter;
class QRect;

// How a candidate test is worded and drawn in a list.
namespace espalier {

// "0.0326", "35.04", "1.2e-08".
QString scoreText(double score);
// The ranking, but with identifiers last: their scores are high and mean nothing.
std::vector<Candidate> listedCandidates(const Ranking& ranking);
// "Identity" … "Is missing".
QString kindText(TestKind kind);
// The test, or why there is none.
QString candidateText(const Candidate& candidate, const Schema& schema);
// All that is known of it, a line each.
QString candidateTip(const Candidate& candidate, const Ranking& ranking, const Schema& schema);

// The candidate's own figure, or else that criterion applied to its branches, if it suits the target.
std::optional<double> figureOf(const Candidate& candidate, Figure figure, const Schema& schema);
// The figures that can be shown beside this ranking's score, and whether the method's choice rests on each.
std::vector<std::pair<Figure, bool>> figuresBeside(const Ranking& ranking, const Schema& schema);

// One small bar per branch, as wide as its rows: the classes, or the mean against the node's.
void drawBranches(QPainter& painter, const QRect& rect, const Candidate& candidate, const Stats& node);

} // namespace espalier
