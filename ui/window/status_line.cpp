#include "ui/window/status_line.h"

#include "ui/document/document.h"
#include "ui/theme/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace espalier {
namespace {

// Shorter work shows no progress, which would only flicker.
constexpr int QuietMilliseconds = 150;
constexpr int ProgressSteps = 1000;

QWidget* makeProgress(Document& document) {
    auto* box = new QWidget;
    auto* stage = new ElidedLabel({}, "muted");
    auto* bar = new QProgressBar;
    QPushButton* stop = makeButton(QObject::tr("Stop"), "stopButton", "link");
    setNames(bar, "progress", QObject::tr("Progress"));
    bar->setTextVisible(false);
    bar->setFixedWidth(120);
    stage->setMaximumWidth(320);
    auto* row = new QHBoxLayout(box);
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(stage);
    row->addWidget(bar);
    row->addWidget(stop);
    box->hide();

    auto* delay = new QTimer(box);
    delay->setSingleShot(true);
    QObject::connect(delay, &QTimer::timeout, box, &QWidget::show);
    QObject::connect(stop, &QPushButton::clicked, &document, &Document::cancel);
    QObject::connect(&document, &Document::progressed, box, [=](const QString& text, double fraction) {
        stage->setText(text);
        bar->setRange(0, ProgressSteps);
        bar->setValue(int(fraction * ProgressSteps));
    });
    QObject::connect(&document, &Document::changed, box, [=, &document](Changes what) {
        if (!(what & Change::Busy))
            return;
        stage->setText(document.activity());
        bar->setRange(0, 0);
        if (document.isBusy())
            return delay->start(QuietMilliseconds);
        delay->stop();
        box->hide();
    });
    return box;
}

} // namespace

StatusLine::StatusLine(Document& document) : suggestion_(makeButton({}, "suggestion", "link")) {
    setObjectName("statusLine");
    setSizeGripEnabled(false);
    auto* figures = new QWidget;
    figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    figures->setMinimumHeight(24);
    row_ = new QHBoxLayout(figures);
    row_->setContentsMargins(12, 0, 0, 0);
    row_->setSpacing(10);
    row_->addStretch();
    // Permanent, or hovering over a menu would blank them.
    addPermanentWidget(figures, 1);
    addPermanentWidget(suggestion_);
    addPermanentWidget(makeProgress(document));
    suggestion_->hide();
    connect(suggestion_, &QPushButton::clicked, this, [this] { suggested_->trigger(); });
}

void StatusLine::setPart(const QString& name, const QString& text, const QString& tip) {
    auto* label = findChild<QLabel*>(name);
    if (!label) {
        parts_.push_back({makeLabel("·", "muted"), label = new ElidedLabel});
        label->setObjectName(name);
        row_->insertWidget(row_->count() - 1, parts_.back().dot);
        row_->insertWidget(row_->count() - 1, label);
    }
    label->setText(text);
    label->setToolTip(plainTip(tip));
    bool follows = false;
    for (const auto& [dot, part] : parts_) {
        const bool shown = !part->text().isEmpty();
        dot->setVisible(shown && follows);
        part->setVisible(shown);
        follows = follows || shown;
    }
}

QString StatusLine::part(const QString& name) const {
    const auto* label = findChild<QLabel*>(name);
    return label ? label->text() : QString();
}

void StatusLine::suggest(const QString& text, QAction* action) {
    suggested_ = action;
    suggestion_->setText(menuText(text));
    suggestion_->setVisible(action);
}

} // namespace espalier
