// Help, Manual: the pages of docs/, which the program embeds.
#include "core/base/error.h"
#include "ui/dialogs/screen_fit.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDir>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextLayout>
#include <QTextTable>

namespace espalier {
namespace {

constexpr int WidestManualPicture = 680;

QString manualText(const QString& name) {
    QFile file(":/manual/" + name);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

class ManualPage : public QTextBrowser {
public:
    ManualPage() {
        setNames(this, "manualPage", espalier::tr("The manual's page"));
        setFrameShape(QFrame::NoFrame);
        setOpenExternalLinks(true);
        document()->setDocumentMargin(20);
        connect(this, &QTextBrowser::sourceChanged, this, &ManualPage::typeset);
    }

    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return resource;
        QImage image = QImage::fromData(resource.toByteArray());
        if (image.width() > WidestManualPicture) {
            image = image.scaledToWidth(qRound(WidestManualPicture * devicePixelRatio()), Qt::SmoothTransformation);
            image.setDevicePixelRatio(devicePixelRatio());
        }
        return image;
    }

protected:
    void changeEvent(QEvent* event) override {
        QTextBrowser::changeEvent(event);
        if (event->type() == QEvent::PaletteChange)
            typeset();
    }

private:
    // Qt's Markdown comes with no space between paragraphs or in cells, and with links that are always blue.
    void typeset() {
        QTextCursor cursor(document());
        cursor.beginEditBlock();
        for (QTextFrame* frame : document()->rootFrame()->childFrames())
            if (auto* table = qobject_cast<QTextTable*>(frame))
                ruleTable(*table);
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            cursor.setPosition(block.position());
            if (!cursor.currentTable() && !format.hasProperty(QTextFormat::BlockCodeLanguage)) {
                format.setTopMargin(format.headingLevel() > 1 ? 22 : 8);
                format.setBottomMargin(8);
            }
            format.setNonBreakableLines(false);
            cursor.setBlockFormat(format);
            for (const QTextLayout::FormatRange& range : block.textFormats()) {
                if (!range.format.isAnchor())
                    continue;
                QTextCharFormat link;
                link.setForeground(Theme::current().accent);
                cursor.setPosition(block.position() + range.start);
                cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
                cursor.mergeCharFormat(link);
            }
        }
        cursor.endEditBlock();
    }

    static void ruleTable(QTextTable& table) {
        QTextTableFormat format = table.format();
        format.setBorder(1);
        format.setBorderCollapse(true);
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorderBrush(Theme::current().line);
        format.setCellSpacing(0);
        format.setCellPadding(5);
        format.setTopMargin(8);
        format.setBottomMargin(8);
        table.setFormat(format);
    }
};

// The pages by their headings, in the order in which the README lists them.
QListWidget* manualContents() {
    auto* list = new QListWidget;
    setNames(list, "manualContents", tr("Contents"));
    list->setFrameShape(QFrame::NoFrame);
    list->setSpacing(3);
    const QString readme = manualText("README.md");
    std::multimap<size_t, QString> pages;
    for (const QString& page : QDir(":/manual/docs").entryList(QStringList{"*.md"}))
        pages.emplace(readme.indexOf("(docs/" + page + ") |"), page);
    for (const auto& [place, page] : pages) {
        auto* item = new QListWidgetItem(manualText("docs/" + page).section('\n', 0, 0).mid(2), list);
        item->setData(Qt::UserRole, QUrl("qrc:/manual/docs/" + page));
    }
    list->setFixedWidth(list->fontMetrics().averageCharWidth() * 32);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

QDialog* makeManual(Shell& shell) {
    auto* dialog = new QDialog(&shell);
    dialog->setObjectName("manual");
    dialog->setWindowTitle(tr("Espalier's manual"));
    resizeWithinScreen(*dialog, {1000, 760});
    QListWidget* contents = manualContents();
    auto* page = new ManualPage;
    auto* row = new QHBoxLayout(dialog);
    row->addWidget(contents);
    row->addWidget(page, 1);

    QObject::connect(contents, &QListWidget::currentItemChanged, page, [page](const QListWidgetItem* item) {
        if (item && item->data(Qt::UserRole).toUrl().fileName() != page->source().fileName())
            page->setSource(item->data(Qt::UserRole).toUrl());
    });
    QObject::connect(page, &QTextBrowser::sourceChanged, contents, [contents](const QUrl& source) {
        for (int index = 0; index < contents->count(); ++index)
            if (contents->item(index)->data(Qt::UserRole).toUrl().fileName() == source.fileName())
                contents->setCurrentRow(index);
    });
    contents->setCurrentRow(0);
    return dialog;
}

// It stays open beside the work, and keeps its page when closed.
void showManual(Shell& shell) {
    auto* manual = shell.findChild<QDialog*>("manual");
    if (!manual)
        manual = makeManual(shell);
    manual->show();
    manual->raise();
    manual->activateWindow();
}

} // namespace

void installManual(Shell& shell) {
    shell.addCommand(Shell::Menu::Help, {"openManual", tr("&Manual"), Qt::Key_F1, [&] { showManual(shell); }});
}

} // namespace espalier
