#include "core/explain/exercise.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/tree/conditions.h"

namespace espalier {
namespace {

constexpr size_t MostPrintedRows = 40;
constexpr size_t MostPrintedAttributes = 8;
constexpr int MostNodeQuestions = 8;
constexpr int MostSplitQuestions = 3;
constexpr int MostPruningQuestions = 3;
constexpr size_t MostTestsInQuestion = 5;

bool fitsOnPaper(const Sample& training) {
    return training.rows->size() <= MostPrintedRows && training.data->attributes.size() <= MostPrintedAttributes;
}

std::vector<QStringList> printedRows(const Sample& training) {
    std::vector<ColumnPtr> columns = training.data->attributes;
    if (training.data->weight)
        columns.push_back(training.data->weight);
    columns.push_back(training.data->target);
    std::vector<QStringList> rows{{tr("row")}};
    for (const ColumnPtr& column : columns)
        rows.front() << column->field().name;
    for (const RowId row : training.rows->ids) {
        rows.push_back({QString::number(rows.size())});
        for (const ColumnPtr& column : columns) {
            const Field& field = column->field();
            const Code code = column->codes()[row];
            rows.back() << (code == MissingCode ? QStringLiteral("?")
                            : field.hasLevels() ? field.levels[int(column->values()[code])]
                                                : valueText(field, column->values()[code]));
        }
    }
    return rows;
}

QString recipeSentence(const Recipe& recipe) {
    QStringList changes;
    for (const auto& [key, value] : recipe.changes())
        changes << key + " = " + value;
    const QString method = methodInfo(recipe.method()).label;
    return changes.isEmpty() ? tr("The method is %1.").arg(method)
                             : tr("The method is %1, with %2.").arg(method, changes.join(", "));
}

void addAnswerLine(Explanation& out, const QString& text) {
    out.passages.push_back({Passage::Kind::AnswerLine, text});
}

// By its place, since its conditions would give the earlier answers away. The key adds those.
QString nodeOnSheet(const Schema& schema, const Tree& tree, const Path& path, bool withAnswers) {
    if (path.empty())
        return tr("the root");
    QStringList branches;
    for (const int branch : path)
        branches << QString::number(branch + 1);
    const QString place = tr("node %1").arg(branches.join('.'));
    return withAnswers ? place + ": " + conditionsText(schema, conditionsAt(schema, tree, path), {3}) : place;
}

void askAboutNode(Explanation& out, const Schema& schema, const Explainer& node, bool givesCounts, bool withAnswers) {
    const Ranking& ranking = node.ranking();
    const bool isLeaf = ranking.stop != Stop::None;
    if (withAnswers && isLeaf)
        return out.append(node.stop(ranking.stop));
    const std::vector<const Candidate*> tests = node.testsToOffer(MostTestsInQuestion);
    if (withAnswers) {
        for (const Candidate* test : tests)
            out.append(node.score(*test));
        return out.append(node.choice());
    }
    if (givesCounts) {
        for (const Candidate* test : tests) {
            out.append(node.counts(*test));
            addAnswerLine(out, ranking.scoreName);
        }
    } else {
        for (const Field& attribute : schema.attributes)
            addAnswerLine(out, tr("%1 of %2").arg(ranking.scoreName, attribute.name));
    }
    addAnswerLine(out, tr("The test, or “leaf” and why"));
}

} // namespace

int nextQuestion(const Replay& replay, int moment) {
    const Work& work = replay.work();
    for (; moment < replay.size(); ++moment) {
        if (replay[moment].line == Replay::Line::Compare && !replay.log()->isGlobal(replay[moment].subject) &&
            replay.verdictAt(moment)->outcome != Verdict::Outcome::Protected)
            return moment;
        if (replay[moment].line == Replay::Line::Take && !replay.grownNode(moment).isEmpty() &&
            !work.guidance.ruleDeciding(Place::in(work.grown, replay.pathAt(moment))))
            return moment;
    }
    return -1;
}

int answerMoment(const Replay& replay, int question) {
    using enum Replay::Line;
    while (replay[question].line != Divide && replay[question].line != Leaf && replay[question].line != Decide)
        ++question;
    return question;
}

Marking markTest(const Schema& schema, const Explainer& node, int attribute) {
    const Ranking& ranking = node.ranking();
    if (ranking.stop != Stop::None || ranking.winner < 0)
        return {attribute < 0, tr("It is a leaf: %1.").arg(stopText(ranking.stop))};
    const Candidate& winner = ranking.candidates[ranking.winner];
    const auto named = [&](const Candidate& candidate) {
        return tr("%1 (%2)").arg(schema.attributes[candidate.attribute].name, workedNumber(candidate.score));
    };
    const auto chosen = std::ranges::find(ranking.candidates, attribute, &Candidate::attribute);
    if (chosen == ranking.candidates.end())
        return {false, tr("No stop rule holds, and %1 is best.").arg(named(winner))};
    if (attribute == winner.attribute)
        return {true, tr("%1 is best.").arg(named(winner))};
    if (node.isBest(*chosen))
        return {true, tr("%1 ties with %2, which the algorithm takes.").arg(named(*chosen), named(winner))};
    if (!chosen->isEligible())
        return {
            false,
            tr("%1 cannot win: %2. %3 is best.").arg(named(*chosen), obstacleText(chosen->obstacle), named(winner))};
    return {false, tr("%1 loses to %2.").arg(named(*chosen), named(winner))};
}

Marking markVerdict(const Verdict& verdict, Verdict::Outcome answer) {
    const bool isTie = std::abs(verdict.asLeaf - verdict.asSubtree) <= 1e-11 * std::abs(verdict.asSubtree);
    if (isTie && answer == Verdict::Outcome::Kept && verdict.outcome == Verdict::Outcome::Pruned)
        return {true, tr("The two are equal. The algorithm takes the smaller tree, and prunes.")};
    return {answer == verdict.outcome, outcomeText(verdict.outcome)};
}

Explanation worksheet(const Study& study, const Replay& replay, bool withAnswers, const Watch& watch) {
    const Work& work = replay.work();
    const Schema& schema = work.schema();
    const bool printsRows = fitsOnPaper(study.training);
    Explanation out;
    out.say(
        tr("Grow a tree that predicts %1 from %2.").arg(schema.target.name, rowsText(work.grown.root()->stats.weight)) +
        ' ' + recipeSentence(work.recipe) + ' ' +
        tr("At each node, unless a stop rule holds, score the tests to three decimals and choose one. Node 2.1 is down "
           "the root’s second branch, and then the first; branches are in the order of their values."));
    if (!withAnswers)
        addAnswerLine(out, tr("Name"));
    if (printsRows && !withAnswers)
        out.table(printedRows(study.training));
    int asked = 0;
    int splits = 0;
    const auto number = [&](const QString& text) {
        out.passages.push_back({Passage::Kind::Title, tr("%1. %2").arg(QString::number(++asked), text)});
    };
    for (int moment = nextQuestion(replay, 0);
         moment >= 0 && moment < replay.firstPruning() && asked < MostNodeQuestions && splits < MostSplitQuestions;
         moment = nextQuestion(replay, moment + 1)) {
        const Path path = replay.pathAt(moment);
        const Explainer node = Explainer::at(study, work, path, watch);
        splits += node.node().isLeaf() ? 0 : 1;
        number(tr("Growing %1").arg(nodeOnSheet(schema, work.grown, path, withAnswers)));
        askAboutNode(out, schema, node, !printsRows, withAnswers);
    }
    const int last = asked + MostPruningQuestions;
    for (int moment = nextQuestion(replay, replay.firstPruning()); moment >= 0 && asked < last;
         moment = nextQuestion(replay, moment + 1)) {
        number(tr("Pruning %1").arg(nodeOnSheet(schema, replay.treeAt(moment), replay.pathAt(moment), withAnswers)));
        const int verdict = replay[moment].subject;
        Explanation sums = withAnswers ? replay.log()->explain(verdict) : replay.log()->facts(verdict);
        sums.passages.erase(sums.passages.begin()); // its heading names the node's condition
        out.append(sums);
        if (withAnswers)
            continue;
        for (const QString& line : {tr("As a leaf"), tr("As it is"), tr("Prune or keep")})
            addAnswerLine(out, line);
    }
    return out;
}

} // namespace espalier
