#include "core/fit/boosting.h"

#include "core/base/error.h"
#include "core/grow/growth.h"
#include "core/methods/c50.h"
#include "core/prune/pruning.h"

#include <algorithm>

namespace espalier {
namespace {

// The training rows that boosting has not given up on.
class Pool {
public:
    explicit Pool(const Sample& training)
        : data_(*training.data), classCount_(data_.schema->classCount()),
          tallies_(training.rows->size() * classCount_) {
        for (uint32_t position = 0; position < training.rows->size(); ++position)
            members_.push_back({training.rows->ids[position], position, training.rows->weight(position)});
    }

    Rows rows() const {
        Rows rows;
        for (const Member& member : members_) {
            rows.ids.push_back(member.row);
            rows.weights.push_back(member.frequency * member.emphasis);
        }
        return rows;
    }

    void classify(const Tree& tree) {
        const Predictions predicted = predict({data_.schema, {tree}}, data_, rows().ids, {true, C50LeastFraction});
        for (size_t i = 0; i < members_.size(); ++i) {
            const auto shares = std::span(predicted.probabilities).subspan(i * classCount_, classCount_);
            const int label = Decision().choose(shares);
            tally(members_[i])[label] += shares[label];
            members_[i].wrong = label != data_.label(members_[i].row);
        }
    }

    // Drops the rows whose class the remaining trees could not make the winner.
    void dropHopeless(int trialsLeft) {
        std::erase_if(members_, [&](const Member& member) {
            return std::ranges::max(tally(member)) - tally(member)[data_.label(member.row)] > trialsLeft;
        });
    }

    struct Totals {
        double rows = 0;
        double wrongRows = 0;
        double wrongWeight = 0;
        double rightWeight = 0;
    };
    Totals totals() const {
        Totals totals;
        for (const Member& member : members_) {
            totals.rows += member.frequency;
            totals.wrongRows += member.wrong ? member.frequency : 0;
            (member.wrong ? totals.wrongWeight : totals.rightWeight) += member.frequency * member.emphasis;
        }
        return totals;
    }

    void reweight(const Totals& totals) {
        const double moved = (totals.rightWeight - totals.wrongWeight) / 4;
        const double scale = totals.rows / (totals.wrongWeight + totals.rightWeight);
        for (Member& member : members_)
            member.emphasis =
                std::max(0.001, member.wrong ? scale * (member.emphasis + moved / totals.wrongRows)
                                             : scale * member.emphasis * (1 - moved / totals.rightWeight));
    }

private:
    struct Member {
        RowId row;
        uint32_t position;
        double frequency;
        double emphasis = 1;
        bool wrong = false;
    };

    std::span<double> tally(const Member& member) {
        return std::span(tallies_).subspan(member.position * classCount_, classCount_);
    }

    const Dataset& data_;
    size_t classCount_;
    std::vector<Member> members_;
    std::vector<double> tallies_;
};

} // namespace

std::vector<Tree> boost(const Learner& learner, const Tree& first, int leafCount, const Watch& watch) {
    const int trials = learner.settings().trials;
    const auto* method = dynamic_cast<const C50*>(&learner.method());
    std::vector<Tree> trees{first};
    if (!method || trials < 3)
        return trees;
    Pool pool(learner.training());
    const Watch quiet = watch.quiet();
    for (int trial = 1; trial < trials; ++trial) {
        watch.report(tr("Boosting"), double(trial) / trials);
        pool.classify(trees.back());
        if (2 * trial > trials)
            pool.dropHopeless(trials - trial);
        const Pool::Totals totals = pool.totals();
        if (totals.wrongWeight < 0.1)
            break;
        if (totals.wrongWeight / totals.rows >= 0.49 || (trial > 1 && trees.back().root()->isLeaf())) {
            trees.pop_back();
            break;
        }
        pool.reweight(totals);
        const Learner next = learner.withMethod(method->forTrial(pool.rows(), leafCount));
        const auto pruning = Pruning::of(next);
        const Tree grown = pruning->collapse(growAround(next, first, quiet));
        // Rules that need held-out rows or folds are for the first tree; its size limits the others.
        const bool isPruned = learner.settings().prune != PruneRule::None;
        trees.push_back(
            withEmptyNodesAsParents(pruning->finish(isPruned ? pruning->byErrorBounds(grown, {quiet}) : grown)));
    }
    return trees.size() > 2 ? trees : std::vector{first};
}

} // namespace espalier
