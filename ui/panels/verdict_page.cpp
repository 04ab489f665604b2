#include "ui/panels/verdict_page.h"

#include "core/assess/comparison.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/tree/wording.h"
#include "ui/diagram/scene.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/panels/row_list.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QStyleOption>

namespace espalier {
namespace {

constexpr int TickZone = 36;

struct Review {
    SchemaPtr schema;
    Tree grown;
    std::vector<Verdict> verdicts;
    Marks marks;
    int leavesBefore = 0;
    int leavesAfter = 0;
    bool givesOwnTree = false;
};

QString figureText(double value) {
    return std::abs(value) < 1e5 ? roundedText(value, 4) : compactText(value);
}

bool removesNodes(const Verdict& verdict) {
    return verdict.outcome == Verdict::Outcome::Pruned || verdict.outcome == Verdict::Outcome::Raised;
}

Review review(const Study& study, Work work, const QString& rule, const std::vector<Path>& kept, const Watch& watch) {
    Review made{work.model.schema, work.grown};
    if (rule != work.recipe.value("prune"))
        work = Workbench(study, work, watch).withRecipe(work.recipe.with("prune", rule));
    made.leavesBefore = work.grown.leafCount();
    const Tree pruned = Workbench(study, work, watch).prune(kept, &made.verdicts).tree();
    made.leavesAfter = pruned.leafCount();
    made.givesOwnTree = partings(pruned, work.tree()).empty();
    for (const Verdict& verdict : made.verdicts) {
        const NodeId id = idOf(verdict.path);
        made.marks.details[id] =
            tr("as a leaf %1, as it is %2").arg(figureText(verdict.asLeaf), figureText(verdict.asSubtree));
        if (verdict.outcome == Verdict::Outcome::Pruned)
            made.marks.doomed.insert(id);
        if (removesNodes(verdict))
            made.marks.badges[id] = verdict.outcome == Verdict::Outcome::Pruned ? tr("prune") : tr("raise");
    }
    return made;
}

class VerdictPage : public Tab {
public:
    explicit VerdictPage(Shell& shell) : Tab(shell, Change::Tree | Change::Recipe | Change::Guidance) {
        setObjectName("verdictPage");
        setNames(rule_, "verdictRule", tr("Pruning rule"));
        summary_->setObjectName("verdictSummary");
        buildList();
        connect(rule_, &QComboBox::activated, this, [this] {
            chosenRule_ = rule_->currentData().toString();
            kept_.clear();
            invalidate();
        });
        connect(accept_, &QPushButton::clicked, this,
                [this] { pruneByRule(document(), rule_->currentData().toString(), kept_); });
        auto* top = new QHBoxLayout;
        top->setContentsMargins(8, 6, 10, 2);
        top->setSpacing(10);
        top->addWidget(rule_);
        top->addWidget(summary_, 1);
        top->addWidget(accept_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 0);
        column->setSpacing(0);
        column->addLayout(top);
        column->addWidget(list_, 1);
    }

private:
    void buildList() {
        const auto node = [this](int row) {
            return nodeText(*review_.schema, review_.grown, verdict(row).path).remove(u'“').remove(u'”');
        };
        const auto paintNode = [=, this](QPainter& painter, const QRect& rect, int row) {
            if (isChangeable(row)) {
                QStyleOptionButton tick;
                tick.initFrom(this);
                tick.rect = {rect.left(), rect.center().y() - 6, 14, 14};
                tick.state =
                    QStyle::State_Enabled | (removesNodes(verdict(row)) ? QStyle::State_On : QStyle::State_Off);
                style()->drawPrimitive(QStyle::PE_IndicatorCheckBox, &tick, &painter);
            }
            drawElided(painter, rect.adjusted(22, 0, 0, 0), node(row), font(), Theme::current().text);
        };
        const auto outcome = [this](int row) {
            if (isKept(row))
                return tr("kept by you");
            return QStringList{tr("keep"), tr("prune"), tr("raise a branch"),
                               tr("protected")}[int(verdict(row).outcome)];
        };
        list_->setColumns(
            {{tr("Node"), 0, node, Qt::AlignLeft, false, paintNode},
             {tr("As a leaf"), 76, [this](int row) { return figureText(verdict(row).asLeaf); }, Qt::AlignRight},
             {tr("As it is"), 76, [this](int row) { return figureText(verdict(row).asSubtree); }, Qt::AlignRight},
             {tr("Verdict"), 110, outcome, Qt::AlignRight, true}});
        list_->tip = [=, this](int row) {
            const auto raised = verdict(row).asRaised;
            return node(row) + '\n' + tr("It is pruned if it does no worse as a leaf. Untick it to keep it.") +
                   (raised ? '\n' + tr("With its largest branch raised: %1").arg(figureText(*raised)) : QString());
        };
        list_->setProperty("needsSpace", true);
        list_->picked = [this](int row) { document().select(Path(verdict(row).path)); };
        list_->activated = [this](int row) { toggle(row); };
        list_->pressed = [this](int row, const QPoint& position) { return position.x() < TickZone && toggle(row); };
        list_->keyPressed = [this](int row, int key) { return key == Qt::Key_Space && toggle(row); };
    }

    const Verdict& verdict(int row) const { return review_.verdicts[row]; }
    bool isKept(int row) const { return std::ranges::count(kept_, verdict(row).path) > 0; }
    bool isChangeable(int row) const { return removesNodes(verdict(row)) || isKept(row); }

    bool toggle(int row) {
        if (!isChangeable(row))
            return false;
        if (std::erase(kept_, verdict(row).path) == 0)
            kept_.push_back(verdict(row).path);
        list_->mark(row);
        invalidate();
        return true;
    }

    void refresh() override {
        const Work& work = document().work();
        if (work.grown != review_.grown)
            kept_.clear();
        if (work.grown.root()->isLeaf()) {
            leave();
            return setNotice(tr("Grow the tree first."));
        }
        rule_->clear();
        for (const QString& rule : work.recipe.choices("prune", work.schema()))
            if (rule != u"none" && (rule != u"reduced-error" || document().study()->validation))
                rule_->addItem(choiceText(rule), rule);
        rule_->setCurrentIndex(
            std::max(0, rule_->findData(chosenRule_.isEmpty() ? work.recipe.value("prune") : chosenRule_)));
        accept_->setEnabled(false);
        summary_->setText(tr("Working out the verdicts…"));
        jobs().run(
            "review",
            [study = *document().study(), work, rule = rule_->currentData().toString(),
             kept = kept_](const Watch& watch) { return review(study, work, rule, kept, watch); },
            [this](Review made) { take(std::move(made)); },
            [this](const QString& message) {
                leave();
                list_->setRowCount(0);
                summary_->setText(message);
            });
    }

    void take(Review made) {
        const int marked = list_->markedRow();
        review_ = std::move(made);
        list_->setRowCount(int(review_.verdicts.size()));
        list_->mark(marked);
        const bool inForce = document().work().pruned && review_.givesOwnTree &&
                             document().work().recipe.value("prune") == rule_->currentData();
        summary_->setText((inForce ? tr("Pruned from %1 leaves to %2") : tr("From %1 leaves to %2"))
                              .arg(groupedText(review_.leavesBefore), groupedText(review_.leavesAfter)));
        accept_->setEnabled(!inForce);
        if (inForce)
            return leave();
        if (review_.grown != document().tree())
            document().show({this, review_.grown, tr("The tree as it grew, with this rule’s verdicts.")});
        document().dropPreview();
        shell().setMarks(this, review_.marks);
    }

    void leave() override {
        document().stopShowing(this);
        shell().setMarks(this, {});
    }

    void showEvent(QShowEvent*) override { invalidate(); }

    QComboBox* rule_ = new Chooser(14);
    QLabel* summary_ = new ElidedLabel({}, "muted");
    QPushButton* accept_ = makeButton(tr("Prune the ticked"), "acceptVerdicts", "primary");
    RowList* list_ = new RowList("verdicts", tr("Verdicts"), 24);
    QString chosenRule_;
    std::vector<Path> kept_;
    Review review_;
};

} // namespace

QWidget* makeVerdictPage(Shell& shell) {
    return new VerdictPage(shell);
}

} // namespace espalier
