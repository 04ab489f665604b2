#include "core/assess/importance.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/scene.h"
#include "ui/document/document.h"
#include "ui/judging/parts.h"
#include "ui/panels/row_list.h"
#include "ui/plots/plot.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <numeric>

namespace espalier {
namespace {

struct Weighed {
    Model model;
    std::vector<double> shares; // of the importance
    std::vector<double> sums;
    std::vector<double> usage; // empty without rows
    std::vector<int> order;
};

Weighed weigh(const Model& model, const std::optional<Sample>& rows) {
    Weighed found{model, {}, importance(model), rows ? attributeUsage(model, *rows) : std::vector<double>()};
    const double total = std::accumulate(found.sums.begin(), found.sums.end(), 0.0);
    for (const double sum : found.sums)
        found.shares.push_back(total > 0 ? sum / total : 0);
    found.order = byDescending(found.sums);
    for (const int attribute : byDescending(found.usage))
        if (found.sums[attribute] <= 0)
            found.order.push_back(attribute);
    return found;
}

class ImportanceTab : public Tab {
public:
    explicit ImportanceTab(Shell& shell) : Tab(shell, Change::Shown | Change::Guidance, Needs::Project) {
        summary_->setObjectName("importanceSummary");
        const TabFrame frame(this);
        frame.controls->addWidget(summary_);
        auto* body = new QHBoxLayout;
        body->addWidget(list_, 1);
        body->addWidget(plot_, 1);
        frame.column->addLayout(body, 1);
        list_->picked = [this](int row) { light(found_.order[row]); };
        list_->tip = [this](int row) {
            return tr("Importance: the decrease in impurity from tests on %1, surrogates included, %2 in all.\n"
                      "Usage: the share of the training rows that are asked for it and have it.")
                .arg(nameOf(row), roundedText(found_.sums[found_.order[row]], 4));
        };
        plot_->axisRect()->setMinimumMargins({0, 4, 20, 0});
        plot_->yAxis->setRangeReversed(true);
    }

private:
    void refresh() override {
        leave();
        const Study* study = document().study();
        const auto job = [model = modelOnShow(document()),
                          rows = study ? std::optional(study->training) : std::nullopt](const Watch&) {
            return weigh(model, rows);
        };
        jobs().run("importance", job, [this](Weighed found) {
            list_->setRowCount(0);
            found_ = std::move(found);
            present();
        });
    }

    void leave() override {
        list_->mark(-1);
        shell().setMarks(this, {});
    }

    void resizeEvent(QResizeEvent*) override { plot(); }

    QString nameOf(int row) const { return found_.model.schema->attributes[found_.order[row]].name; }

    void present() {
        if (found_.order.empty())
            return setNotice(tr("The tree has no test yet, so no attribute matters to it."));
        const Guidance& guidance = document().work().guidance;
        const auto share = [this](const std::vector<double>& figures) {
            return [this, &figures](int row) { return percentText(figures[found_.order[row]], 1); };
        };
        const auto cost = [this, guidance](int row) {
            const Rule* rule = guidance.ruleOn(found_.order[row], Rule::Kind::Cost);
            return groupedText(rule ? rule->amount : 1);
        };
        std::vector<RowList::Column> columns{{tr("Attribute"), 0, [this](int row) { return nameOf(row); }},
                                             {tr("Importance"), 84, share(found_.shares), Qt::AlignRight}};
        if (!found_.usage.empty())
            columns.push_back({tr("Usage"), 72, share(found_.usage), Qt::AlignRight});
        if (guidance.has(Rule::Kind::Cost))
            columns.push_back({tr("Cost"), 60, cost, Qt::AlignRight});
        list_->setColumns(std::move(columns));
        list_->setRowCount(int(found_.order.size()));

        QString text = tr("%1 of %2 attributes matter to the tree.")
                           .arg(QString::number(found_.order.size()), QString::number(found_.sums.size()));
        if (!found_.usage.empty()) {
            const double asked = std::accumulate(found_.usage.begin(), found_.usage.end(), 0.0);
            const std::optional<double> mean = meanCost(found_.usage, guidance);
            text += ' ' + (mean ? tr("A prediction uses %1 of them on average, at a mean cost of %2.")
                                      .arg(roundedText(asked), roundedText(*mean, 4))
                                : tr("A prediction uses %1 of them on average.").arg(roundedText(asked)));
        }
        summary_->setText(text);
        plot();
    }

    // As many of the leading attributes as there is room to name.
    void plot() {
        if (found_.order.empty())
            return;
        const int count =
            std::clamp((plot_->height() - 40) / (fontMetrics().height() - 2), 1, int(found_.order.size()));
        const auto names = QSharedPointer<QCPAxisTickerText>::create();
        plot_->clearPlottables();
        auto* bars = new QCPBars(plot_->yAxis, plot_->xAxis);
        for (int row = 0; row < count; ++row) {
            names->addTick(row, fontMetrics().elidedText(nameOf(row).simplified(), Qt::ElideRight, plot_->width() / 3));
            bars->addData(row, found_.shares[found_.order[row]]);
        }
        QColor ink = Theme::current().accent;
        ink.setAlphaF(0.75F);
        bars->setPen(Qt::NoPen);
        bars->setBrush(ink);
        bars->setWidth(count < 3 ? 0.4 : 0.65);
        plot_->yAxis->setTicker(names);
        plot_->yAxis->setRange(-0.5, count - 0.5);
        plot_->yAxis->grid()->setVisible(false);
        plot_->xAxis->setTicker(textTicker([](double share) { return percentText(share); }));
        plot_->xAxis->ticker()->setTickCount(4);
        plot_->xAxis->setLabel(count < int(found_.order.size()) ? tr("Importance of the first %1").arg(count)
                                                                : tr("Importance"));
        plot_->xAxis->setLabelPadding(2);
        plot_->xAxis->setRange(0, std::max(0.05, found_.shares[found_.order.front()] * 1.03));
        plot_->redraw();
    }

    void light(int attribute) {
        const Outline outline(document().shownTree());
        std::vector<double> weights(outline.size());
        for (int index = 0; index < outline.size(); ++index)
            if (const Node& node = outline.node(index); node.split && node.split->test.attribute == attribute)
                weights[index] = node.stats.weight;
        shell().setMarks(this, marksLighting(outline, weights));
    }

    QLabel* summary_ = new ElidedLabel({}, "muted");
    RowList* list_ = new RowList("importanceList", tr("Importance and usage"), 22);
    Plot* plot_ = new Plot("importancePlot", tr("Importance"));
    Weighed found_;
};

} // namespace

void installImportance(Shell& shell) {
    shell.addTab(Shell::Area::Tree, {"importanceTab", tr("Importance"), [&shell] { return new ImportanceTab(shell); }});
}

} // namespace espalier
