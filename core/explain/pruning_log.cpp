#include "core/explain/pruning_log.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/methods/methods.h"
#include "core/prune/pruning.h"
#include "core/prune/risk.h"
#include "core/tree/wording.h"

namespace espalier {
namespace {

// The two sides of one verdict. The formulas have the node's counts put in; their values are the verdict's own.
class VerdictWorking {
public:
    VerdictWorking(const Pruning& pruning, const Tree& tree, const Verdict& verdict, Explanation& out)
        : pruning_(pruning), settings_(pruning.learner().settings()), schema_(pruning.learner().schema()),
          root_(*tree.root()), node_(tree.at(verdict.path)), verdict_(verdict), out_(out) {
        for (const Outline::Entry& entry : Outline(Tree(tree.find(verdict.path)))) {
            if (!entry.node->isLeaf())
                continue;
            ++allLeaves_;
            if (!entry.node->isEmpty())
                leaves_.push_back(entry.node);
            errors_ += errorsOf(entry.node->stats);
        }
    }

    void showFacts() {
        if (settings_.prune == PruneRule::ReducedError)
            return heldOutLosses();
        const bool numeric = schema_.isRegression();
        const auto cells = [&](const QString& name, const Stats& stats) {
            return QStringList{name, workedCount(stats.weight),
                               numeric ? workedNumber(stats.variance * stats.weight) : workedCount(errorsOf(stats))};
        };
        std::vector<QStringList> table{{QString(), tr("rows"), numeric ? tr("sum of squares") : tr("training errors")},
                                       cells(tr("as one leaf"), node_.stats)};
        for (size_t leaf = 0; leaf < leaves_.size() && leaf < size_t(MostTerms); ++leaf)
            table.push_back(cells(tr("its leaf %1").arg(leaf + 1), leaves_[leaf]->stats));
        if (leaves_.size() > size_t(MostTerms))
            table.push_back({tr("%1 more").arg(groupedText(double(leaves_.size()) - MostTerms))});
        out_.table(std::move(table));
        if (settings_.prune >= PruneRule::Cp)
            priceOfLeaf();
    }

    void work() {
        switch (settings_.prune) {
        case PruneRule::ReducedError:
            return;
        case PruneRule::Pessimistic:
            return pessimistic();
        case PruneRule::MinimumError:
            return minimumError();
        case PruneRule::Mdl:
            return descriptionLength();
        case PruneRule::ErrorBased:
            return errorBased();
        default:
            return costComplexity();
        }
    }

private:
    QString rows() const { return workedCount(node_.stats.weight); }

    QString overLeaves(const std::function<QString(const Node&)>& term) const {
        QStringList terms;
        for (size_t leaf = 0; leaf < leaves_.size() && leaf <= size_t(MostTerms); ++leaf)
            terms << term(*leaves_[leaf]);
        return sumOfTerms(terms);
    }

    void heldOutLosses() {
        const QString loss = schema_.isRegression() ? tr("Loss") : tr("Errors");
        out_.show(tr("%1 on the held-out rows that reach it, as a leaf").arg(loss),
                  "e_{leaf} = " + workedCount(verdict_.asLeaf));
        out_.show(tr("%1 on those rows, as it is").arg(loss), "e_{tree} = " + workedCount(verdict_.asSubtree));
    }

    void pessimistic() {
        const auto estimate = [&](double errors) {
            return QStringLiteral("{%1 + 1|%2 + %3}")
                .arg(workedCount(errors), rows(), workedCount(schema_.classCount()));
        };
        out_.work(tr("The estimated error rate as a leaf"), "e_{leaf} = " + estimate(errorsOf(node_.stats)),
                  verdict_.asLeaf);
        const QString rate = workedNumber(out_.work(tr("The same as it is"), "e_{tree} = " + estimate(errors_),
                                                    (errors_ + 1) / (node_.stats.weight + schema_.classCount())));
        out_.work(tr("With u standard errors added"),
                  QStringLiteral("%1 + %2·√{{%1·(1 − %1)|%3}}").arg(rate, workedCount(settings_.u), rows()),
                  verdict_.asSubtree);
    }

    void minimumError() {
        const QString m = workedCount(settings_.m);
        const auto estimate = [&](const Node& node) {
            const Stats& stats = node.stats;
            const QString weight = workedCount(stats.weight);
            if (schema_.isRegression()) {
                const double shift = settings_.m * (root_.stats.mean - stats.mean) / (stats.weight + settings_.m);
                return QStringLiteral("{%1 + %2·%3|%4 + %2}")
                    .arg(workedNumber(stats.weight * (stats.variance + shift * shift)), m,
                         workedNumber(root_.stats.variance), weight);
            }
            const double prior = settings_.priors.empty() ? 1.0 / schema_.classCount() : settings_.priors[node.label];
            return QStringLiteral("(1 − {%1 + %2·%3|%4 + %2})")
                .arg(workedCount(stats.counts[node.label]), m, workedCount(prior), weight);
        };
        out_.work(tr("The error as a leaf, drawn towards the prior by m = %1 rows").arg(m),
                  "e_{leaf} = " + estimate(node_), verdict_.asLeaf);
        const auto weighted = [&](const Node& leaf) {
            return fractionOf(leaf.stats.weight, node_.stats.weight) + u'·' + estimate(leaf);
        };
        out_.work(tr("The same for its leaves, weighted by their rows"), "e_{tree} = " + overLeaves(weighted),
                  verdict_.asSubtree);
    }

    void descriptionLength() {
        const int classes = schema_.classCount();
        const double leaf = out_.work(tr("Bits to say that a node is a leaf, and name its class"),
                                      QStringLiteral("1 + log_{2}%1").arg(classes), 1 + std::log2(classes));
        const double weight = std::max(node_.stats.weight, 1.0);
        const int others = std::max(classes - 1, 1);
        const double error =
            out_.work(tr("Bits to name a wrong row and its true class"),
                      QStringLiteral("log_{2}%1 + log_{2}%2").arg(workedCount(weight), workedCount(others)),
                      std::log2(weight) + std::log2(others));
        out_.work(tr("As a leaf, with its errors"),
                  QStringLiteral("%1 + %2·%3")
                      .arg(workedNumber(leaf), workedCount(errorsOf(node_.stats)), workedNumber(error)),
                  verdict_.asLeaf);
        out_.work(tr("As it is: its tests, its leaves and their errors"),
                  QStringLiteral("%1 + %2·%3 + %4·%5")
                      .arg(workedNumber(verdict_.asSubtree - allLeaves_ * leaf - errors_ * error),
                           workedCount(allLeaves_), workedNumber(leaf), workedCount(errors_), workedNumber(error)),
                  verdict_.asSubtree);
    }

    void errorBased() {
        const auto bound = [](const Node& node) {
            return QStringLiteral("U(%1; %2)").arg(workedCount(node.stats.weight), workedCount(errorsOf(node.stats)));
        };
        const auto value = [&](const Node& leaf) {
            return workedNumber(pruning_.errorBound(leaf.stats.weight, errorsOf(leaf.stats)));
        };
        out_.say(tr("U(n; e) is an upper bound, at confidence %1, on the errors of n rows of which e are seen to be "
                    "wrong.")
                     .arg(workedCount(settings_.confidence)));
        out_.work(tr("As a leaf"), bound(node_), verdict_.asLeaf);
        if (pruning_.pooledBelow() > 0)
            out_.work(tr("As it is, its smallest branches charged together, with an allowance"), "Σ U + 0.1",
                      verdict_.asSubtree);
        else
            out_.work(tr("As it is, with an allowance"), overLeaves(bound) + " + 0.1 = " + overLeaves(value) + " + 0.1",
                      verdict_.asSubtree);
        if (verdict_.asRaised)
            out_.work(tr("With all its rows sent through its largest branch"), "Σ U", *verdict_.asRaised);
    }

    double lossOfLeaves() const {
        const Risk risk(pruning_.learner().method());
        double loss = 0;
        for (const NodePtr& leaf : leaves_)
            loss += risk.of(*leaf);
        return loss;
    }
    double furtherLeaves() const { return std::max(double(leaves_.size()) - 1, 1.0); }
    double price() const {
        const double paid = verdict_.asSubtree - lossOfLeaves();
        return paid > 1e-11 * verdict_.asSubtree ? paid / furtherLeaves() : 0;
    }

    void priceOfLeaf() {
        const Risk risk(pruning_.learner().method());
        const double atRoot = risk.of(root_);
        out_.say(tr("The loss R is summed over the training rows. Its measure: %1.").arg(risk.name()));
        out_.work(settings_.prune == PruneRule::Cp ? tr("The price of a leaf: cp times the root’s loss")
                                                   : tr("The price of a leaf, with cp chosen by cross-validation"),
                  "α = " + workedNumber(atRoot > 0 ? price() / atRoot : 0) + u'·' + workedNumber(atRoot), price());
    }

    void costComplexity() {
        out_.work(tr("As a leaf"), "R_{leaf}", verdict_.asLeaf);
        out_.work(tr("As it is, paying for each further leaf"),
                  QStringLiteral("R_{tree} + α·(leaves − 1) = %1 + %2·%3")
                      .arg(workedNumber(lossOfLeaves()), workedNumber(price()), workedCount(furtherLeaves())),
                  verdict_.asSubtree);
    }

    const Pruning& pruning_;
    const Settings& settings_;
    const Schema& schema_;
    const Node& root_;
    const Node& node_;
    const Verdict& verdict_;
    Explanation& out_;
    std::vector<NodePtr> leaves_; // those that hold rows
    int allLeaves_ = 0;
    double errors_ = 0;
};

} // namespace

QString chargeText(double charge) {
    return charge == std::round(charge) ? workedCount(charge) : workedNumber(charge);
}

QString outcomeText(Verdict::Outcome outcome) {
    return QStringList{tr("The subtree earns its place, and is kept."),
                       tr("A leaf does no worse, so the subtree is pruned."),
                       tr("Its largest branch does no worse, and is raised into its place."),
                       tr("The rule would prune it, but it is pinned.")}[int(outcome)];
}

PruningLog::PruningLog(const Study& study, const Work& work, const Watch& watch)
    : pruning_(Pruning::of(makeLearner(study.training, work.recipe, work.guidance))) {
    Work single = work;
    if (work.recipe.has("trials"))
        single.recipe = work.recipe.without("trials");
    result_ = Workbench(study, single, watch).prune({}, &verdicts_).tree();
    trees_.push_back(pruning_->collapse(work.grown));
    std::vector<NodePtr> raised;
    if (pruning_->learner().settings().prune == PruneRule::ErrorBased) {
        // The general walk alone, for the subtrees that it raises and to see where the method's own verdicts begin.
        std::vector<Verdict> local;
        pruning_->Pruning::byErrorBounds(trees_.front(), {watch, study.validation, &local, &raised});
        firstGlobal_ = int(local.size());
    }
    for (auto nextRaised = raised.begin(); const Verdict& verdict : verdicts_) {
        watch.check();
        Tree tree = trees_.back();
        if (verdict.outcome == Verdict::Outcome::Pruned)
            tree = tree.with(verdict.path, tree.at(verdict.path).asLeaf(Stop::Pruned));
        else if (verdict.outcome == Verdict::Outcome::Raised)
            tree = tree.with(verdict.path, *nextRaised++);
        trees_.push_back(std::move(tree));
    }
}

int PruningLog::verdictAt(const Path& path) const {
    const auto found = std::ranges::find(verdicts_.rbegin(), verdicts_.rend(), path, &Verdict::path);
    return int(verdicts_.rend() - found) - 1;
}

Explanation PruningLog::facts(int index) const {
    const Verdict& verdict = verdicts_[index];
    Explanation out;
    out.heading(tr("Pruning at %1").arg(nodeText(pruning_->learner().schema(), trees_[index], verdict.path)));
    VerdictWorking(*pruning_, trees_[index], verdict, out).showFacts();
    return out;
}

Explanation PruningLog::explain(int index) const {
    const Verdict& verdict = verdicts_[index];
    Explanation out = facts(index);
    if (isGlobal(index)) {
        out.say(tr("Global pruning removes the subtrees that save the fewest errors per leaf, while the errors added "
                   "stay within one standard error of the whole tree’s."));
        out.show(tr("The errors that this adds, against what is left of that budget"),
                 chargeText(verdict.asLeaf) + " ≤ " + chargeText(verdict.asSubtree));
        out.underline();
        return out;
    }
    VerdictWorking(*pruning_, trees_[index], verdict, out).work();
    const bool leafWins = verdict.asLeaf <= verdict.asSubtree + 1e-11 * std::abs(verdict.asSubtree);
    out.show(tr("A leaf, against the subtree"),
             chargeText(verdict.asLeaf) + (leafWins ? " ≤ " : " > ") + chargeText(verdict.asSubtree));
    out.underline();
    using enum Verdict::Outcome;
    // CART works out complexities by a rule of its own, which now and then departs from the plain comparison.
    if ((verdict.outcome == Kept && leafWins) || (verdict.outcome == Pruned && !leafWins))
        out.say(verdict.outcome == Kept ? tr("The method’s further conditions keep it all the same.")
                                        : tr("The method’s own order of pruning removes it all the same."));
    else
        out.say(outcomeText(verdict.outcome));
    return out;
}

} // namespace espalier
