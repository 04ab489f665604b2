#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/fit/stability.h"
#include "core/tree/wording.h"
#include "ui/document/document.h"
#include "ui/judging/parts.h"
#include "ui/panels/candidate_panel.h"
#include "ui/panels/row_list.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <QBoxLayout>
#include <QPainter>

namespace espalier {
namespace {

class StabilityTab : public Tab {
public:
    explicit StabilityTab(Shell& shell) : Tab(shell, Change::Ranking) {
        ignoreThemeChanges();
        summary_->setObjectName("stabilitySummary");
        summary_->setWordWrap(true);
        const TabFrame frame(this);
        frame.controls->addWidget(summary_);
        frame.column->addWidget(list_, 1);
        const auto name = [this](int row) {
            return nameOf(row) + (standing(row).nearTie ? tr(", near-tie") : QString());
        };
        const auto wins = [this](int row) { return percentText(standing(row).wins); };
        const auto cuts = [this](int row) { return steadinessText(*schema_, standing(row)); };
        list_->setColumns(
            {{tr("Attribute"), 0, name, Qt::AlignLeft, false, std::bind_front(&StabilityTab::paintName, this)},
             {tr("Wins"), 88, wins, Qt::AlignLeft, false, std::bind_front(&StabilityTab::paintWins, this)},
             {tr("Cut, in 90% of samples"), 160, cuts, Qt::AlignLeft, true}});
        list_->tip = [this](int row) { return tipOf(row); };
        list_->picked = [this](int row) { document().chooseAttribute(standing(row).attribute); };
        connect(&document(), &Document::changed, this, [this, &shell] {
            if (concealed_ != shell.candidates().isConcealed())
                invalidate();
        });
        connect(&jobs(), &Jobs::progressed, this, [this](const QString&, const QString&, double fraction) {
            setNotice(tr("Drawing bootstrap samples… %1").arg(percentText(fraction)));
        });
    }

private:
    void refresh() override {
        concealed_ = shell().candidates().isConcealed();
        const auto& inspection = document().inspection();
        if (document().visitor() && !document().visitor()->inspectable)
            return setNotice(tr("This tree grew from other rows, so its nodes cannot be resampled."));
        list_->setRowCount(0);
        summary_->clear();
        if (concealed_)
            return setNotice(tr("The ranking is hidden for now, and so is its stability."));
        if (!inspection)
            return;
        Work work = document().work();
        work.model.trees = {document().shownTree()};
        schema_ = work.model.schema;
        const auto job = [study = *document().study(), work, path = inspection->path](const Watch& watch) {
            return stabilityAt(study, work, path, 0, watch);
        };
        jobs().run("stability", job, [this](Stability found) {
            stability_ = std::move(found);
            summary_->setText(stabilityText(*schema_, stability_));
            setNotice(stability_.standings.empty() ? summary_->text() : QString());
            list_->setRowCount(int(stability_.standings.size()));
        });
    }

    const Standing& standing(int row) const { return stability_.standings[row]; }
    QString nameOf(int row) const { return schema_->attributes[standing(row).attribute].name; }

    QString tipOf(int row) const {
        const Standing& own = standing(row);
        QStringList lines{tr("%1 wins in %2 of the samples.").arg(nameOf(row), percentText(own.wins, 1))};
        if (stability_.leader >= 0 && own.attribute != stability_.leader)
            lines << tr("It scores at least as well as %1 in %2.")
                         .arg(schema_->attributes[stability_.leader].name, percentText(own.upsets, 1));
        if (own.cuts)
            lines << tr("Its cut: %1, with a median of %2.")
                         .arg(steadinessText(*schema_, own),
                              valueText(schema_->attributes[own.attribute], own.cuts->median));
        return lines.join('\n');
    }

    void paintName(QPainter& painter, const QRect& rect, int row) const {
        const Theme& theme = Theme::current();
        const QFont small = resized(font(), -2, true);
        const QString word = tr("near-tie");
        const int badge = standing(row).nearTie ? QFontMetrics(small).horizontalAdvance(word) + 14 : 0;
        const int width =
            drawElided(painter, rect.adjusted(0, 0, -badge - 4, 0), nameOf(row), resized(font(), 0, true), theme.text);
        if (badge == 0)
            return;
        const QRect pill(rect.left() + width + 6, rect.top() + 4, badge, rect.height() - 8);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(row == list_->markedRow() ? theme.panel : theme.accentTint);
        painter.drawRoundedRect(pill, pill.height() / 2.0, pill.height() / 2.0);
        drawElided(painter, pill, word, small, theme.accent, Qt::AlignHCenter);
    }

    void paintWins(QPainter& painter, const QRect& rect, int row) const {
        const Theme& theme = Theme::current();
        const double wins = standing(row).wins;
        const int figure = list_->scaled(34);
        drawElided(painter, {rect.left(), rect.top(), figure, rect.height()},
                   wins > 0 && wins < 0.01 ? "<1%" : percentText(wins), font(), wins > 0 ? theme.text : theme.mutedText,
                   Qt::AlignRight);
        const QRectF bar(rect.left() + figure + 6, rect.center().y() - 2.5, (rect.width() - figure - 6) * wins, 7);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.accent);
        painter.setOpacity(0.75);
        painter.drawRoundedRect(bar, 3, 3);
    }

    QLabel* summary_ = makeLabel({}, "muted");
    RowList* list_ = new RowList("standings", tr("Wins over bootstrap samples"));
    bool concealed_ = false;
    SchemaPtr schema_;
    Stability stability_;
};

} // namespace

void installStability(Shell& shell) {
    shell.addTab(Shell::Area::Node, {"stabilityTab", tr("Stability"), [&shell] { return new StabilityTab(shell); }});
}

} // namespace espalier
