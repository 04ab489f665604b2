#include "ui/window/welcome.h"

#include "core/io/project.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/window/message_bar.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QDir>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

namespace espalier {
namespace {

constexpr int PageWidth = 900;
constexpr int CardsPerRow = 4;
constexpr int RecentShown = 5;

class SampleCard : public QAbstractButton {
public:
    SampleCard(const QString& title, const QString& text) {
        setText(menuText(title));
        setAccessibleDescription(text);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        QLabel* body = makeLabel(text, "muted");
        body->setWordWrap(true);
        body->setAlignment(Qt::AlignTop);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(16, 14, 16, 14);
        column->addWidget(new ElidedLabel(title, "heading"));
        column->addWidget(body, 1);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        const Theme& theme = Theme::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(underMouse() || hasFocus() ? theme.accent : theme.line);
        painter.setBrush(isDown() ? theme.accentTint : theme.panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    }
};

class DropZone : public QWidget {
protected:
    void paintEvent(QPaintEvent*) override {
        const Theme& theme = Theme::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme.outline, 1, Qt::DashLine));
        painter.setBrush(theme.panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10);
        themedIcon("file-earmark-arrow-up", &Theme::accent).paint(&painter, {width() / 2 - 16, 22, 32, 32});
    }
};

QWidget* makeDropZone(Shell& shell) {
    auto* zone = new DropZone;
    QLabel* title = makeLabel(QObject::tr("Drop a table or a project here"));
    title->setFont(appFont(16, true));
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (const auto& [text, name, tone] : {std::tuple{QObject::tr("Open a file…"), "open", "primary"},
                                           std::tuple{QObject::tr("Paste a table"), "pasteTable", ""}}) {
        QPushButton* button = makeButton(text, name + QStringLiteral("Button"), tone);
        QObject::connect(button, &QPushButton::clicked, &shell,
                         [&shell, name = name] { shell.command(name)->trigger(); });
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* column = new QVBoxLayout(zone);
    column->setContentsMargins(20, 64, 20, 22);
    column->addWidget(title, 0, Qt::AlignCenter);
    column->addWidget(makeLabel(QObject::tr("CSV, Excel, SPSS, Stata, SAS or SQLite"), "muted"), 0, Qt::AlignCenter);
    column->addSpacing(6);
    column->addLayout(buttons);
    return zone;
}

} // namespace

Source sampleSource(const QString& name) {
    static const std::map<QString, QString> targets{{"weather", "play"},     {"iris", "Species"},
                                                    {"credit", "Status"},    {"sacramento", "price"},
                                                    {"penguins", "species"}, {"titanic", "survived"}};
    Source source;
    source.table = ":/samples/" + name + ".csv";
    source.options.target = targets.at(name);
    source.holdout = name == u"weather" || name == u"iris" ? 0 : 0.3;
    return source;
}

Welcome::Welcome(Shell& shell)
    : shell_(shell), messages_(new MessageBar("welcomeMessageBar")), cards_(new QGridLayout), recent_(new QWidget) {
    setObjectName("welcome");
    QLabel* title = makeLabel(tr("Espalier"));
    title->setFont(appFont(28, true));
    auto* page = new QWidget;
    page->setMaximumWidth(PageWidth);
    auto* column = new QVBoxLayout(page);
    column->setSpacing(8);
    column->addStretch(2);
    column->addWidget(title);
    column->addWidget(makeLabel(tr("Grow decision trees by hand and by algorithm, together."), "muted"));
    column->addSpacing(12);
    column->addWidget(makeDropZone(shell));
    column->addSpacing(14);
    column->addWidget(makeLabel(tr("Start from a sample"), "heading"));
    column->addLayout(cards_);
    column->addWidget(recent_);
    column->addStretch(3);
    cards_->setSpacing(12);
    for (int index = 0; index < CardsPerRow; ++index)
        cards_->setColumnStretch(index, 1);
    auto* recentRows = new QGridLayout(recent_);
    recentRows->setContentsMargins(0, 14, 0, 0);
    recentRows->setVerticalSpacing(4);
    recentRows->setColumnStretch(1, 1);

    auto* centred = new QWidget;
    centred->setBackgroundRole(QPalette::AlternateBase);
    auto* row = new QHBoxLayout(centred);
    row->addStretch();
    row->addWidget(page, 1);
    row->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::ClickFocus);
    scroll->setWidgetResizable(true);
    scroll->setWidget(centred);
    scroll->setFocus();
    auto* all = new QVBoxLayout(this);
    all->setContentsMargins(0, 0, 0, 0);
    all->setSpacing(0);
    all->addWidget(messages_);
    all->addWidget(scroll, 1);
}

void Welcome::addCard(const QString& name, const QString& title, const QString& text, std::function<void()> start) {
    if (!starters_.insert_or_assign(name, std::move(start)).second)
        return;
    const auto run = [this, name] { shell_.confirmDiscard(starters_.at(name)); };
    QAction* action = shell_.addCommand(shell_.findChild<QMenu*>("samplesMenu"), {name, menuText(title), {}, run});
    auto* card = new SampleCard(title, text);
    card->setObjectName(name + "Card");
    connect(card, &QAbstractButton::clicked, action, &QAction::trigger);
    const int place = cards_->count();
    cards_->addWidget(card, place / CardsPerRow, place % CardsPerRow);
}

void Welcome::setRecent(const QStringList& files, const std::function<void(const QString&)>& open) {
    auto* rows = static_cast<QGridLayout*>(recent_->layout());
    while (const QLayoutItem* item = rows->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    recent_->setVisible(!files.isEmpty());
    rows->addWidget(makeLabel(tr("Recent"), "heading"), 0, 0);
    int row = 0;
    for (const QString& file : files.mid(0, RecentShown)) {
        const QFileInfo info(file);
        QPushButton* link = makeButton(info.fileName(), "recent" + QString::number(row++), "link");
        connect(link, &QPushButton::clicked, this, [open, file] { open(file); });
        rows->addWidget(link, row, 0);
        rows->addWidget(new ElidedLabel(QDir::toNativeSeparators(info.path()), "muted"), row, 1);
    }
}

} // namespace espalier
