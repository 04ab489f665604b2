#include "core/base/error.h"
#include "ui/dialogs/rule_dialog.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/panels/row_list.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/tab.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace espalier {
namespace {

constexpr int CrossZone = 38;

class GuidancePanel : public Tab {
public:
    explicit GuidancePanel(Shell& shell) : Tab(shell, Change::Guidance | Change::Tree, Needs::Project) {
        list_->tintsRows = false;
        const auto text = [this](int row) { return card(row).title + ", " + card(row).detail; };
        list_->setColumns({{{}, 0, text, Qt::AlignLeft, false, [this](QPainter& painter, const QRect& rect, int row) {
                                paintCard(painter, rect, row);
                            }}});
        list_->tip = [this](int row) {
            return (card(row).title + '\n' + card(row).detail + '\n' + rule(row).note).trimmed();
        };
        list_->picked = [this](int row) {
            if (rule(row).scope.hasPath() && card(row).applies)
                document().select(Path(rule(row).scope.path));
        };
        list_->activated = [this](int row) { change(Rule(rule(row))); };
        list_->pressed = [this](int row, const QPoint& position) {
            return position.x() > list_->viewport()->width() - CrossZone && remove(row);
        };
        list_->keyPressed = [this](int row, int key) {
            return (key == Qt::Key_Delete || key == Qt::Key_Backspace) && remove(row);
        };
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 4);
        column->addWidget(list_);
    }

private:
    struct Card {
        QString title;
        QString detail;
        bool applies;
    };

    void refresh() override {
        work_ = document().work();
        cards_.clear();
        const int before = list_->rowCount();
        list_->setRowCount(int(work_.guidance.rules().size()));
        if (list_->rowCount() > before)
            list_->scrollToBottom();
        if (work_.guidance.empty())
            setNotice(tr("Tests that you forbid, force or choose are listed here, and hold through every regrowth."));
    }

    const Rule& rule(int row) const { return work_.guidance.rules()[row]; }

    // Worked out as it comes into view: a pasted subtree can bring thousands.
    const Card& card(int row) {
        if (!cards_.contains(row)) {
            const bool applies = work_.guidance.applies(rule(row), work_.tree());
            const QString scope = scopeText(rule(row), work_.schema(), work_.tree());
            cards_[row] = {ruleText(rule(row), work_.schema()), applies ? scope : tr("not in force: %1").arg(scope),
                           applies};
        }
        return cards_[row];
    }

    bool remove(int row) {
        if (document().study())
            removeRule(document(), rule(row));
        return true;
    }

    void change(const Rule& old) {
        if (!document().canEdit() || old.lapsed)
            return;
        if (!old.scope.hasPath() || (old.kind != Rule::Kind::Leaf && old.kind != Rule::Kind::Split))
            return askForRule(shell(), old, true);
        if (document().selection() == old.scope.path)
            shell().command(old.kind == Rule::Kind::Leaf ? "describeLeaf" : "typeCut")->trigger();
    }

    void paintCard(QPainter& painter, const QRect& rect, int row) {
        const Theme& theme = Theme::current();
        const auto& [title, detail, applies] = card(row);
        const bool focused = list_->hasFocus() && list_->markedRow() == row;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(focused   ? theme.accent
                            : applies ? theme.line
                                      : theme.outline,
                            1, applies ? Qt::SolidLine : Qt::DashLine));
        painter.setBrush(applies ? theme.canvas : theme.panel);
        painter.drawRoundedRect(QRectF(rect).adjusted(-1.5, 2.5, 1.5, -2.5), 6, 6);
        const int line = list_->scaled(16);
        const QRect upper(rect.left() + 8, rect.center().y() - line + 1, rect.width() - 28, line);
        drawElided(painter, upper, title, font(), applies ? theme.text : theme.mutedText);
        drawElided(painter, upper.translated(0, line), detail, resized(font(), -2),
                   applies ? theme.mutedText : theme.warning);
        themedIcon("x-lg").paint(&painter, {rect.right() - 14, rect.center().y() - 4, 10, 10});
    }

    RowList* list_ = new RowList("guidance", tr("Your guidance"), 48);
    Work work_;
    std::map<int, Card> cards_;
};

} // namespace

void installGuidance(Shell& shell) {
    Dock* dock = shell.addPanel("guidanceDock", tr("Your guidance"), new GuidancePanel(shell), Qt::LeftDockWidgetArea);
    QPushButton* add = makeButton(tr("Add…"), "addRuleButton", "link");
    dock->heading().addWidget(add);
    QObject::connect(add, &QPushButton::clicked, &shell, [&shell] { shell.command("addRule")->trigger(); });
    shell.onChange(Change::Shown, [&shell, add] { add->setEnabled(shell.document().canEdit()); });
}

} // namespace espalier
