#include "ui/commands/files.h"

#include "core/base/error.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/dialogs/table_files.h"
#include "ui/document/document.h"
#include "ui/document/edits.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"
#include "ui/window/welcome.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTimer>
#include <QWindow>

namespace espalier {
namespace {

constexpr int RecentKept = 10;

QStringList recentFiles() {
    QStringList files = QSettings().value("recent").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

QString startFolder() {
    return recentFiles().isEmpty() ? QString() : QFileInfo(recentFiles().front()).path();
}

void preview(Shell& shell, const Source& initial, const std::function<void(const Source&)>& use) {
    auto* dialog = new ImportDialog(initial, &shell);
    QObject::connect(dialog, &QDialog::accepted, &shell, [dialog, use] { use(dialog->source()); });
    QObject::connect(dialog, &QDialog::finished, dialog, &QObject::deleteLater);
    // Given at the start, a table would be previewed over where the window is before the desktop has placed it.
    if (shell.isVisible() && !shell.windowHandle()->isExposed())
        dialog->move(shell.screen()->availableGeometry().center() - dialog->rect().center() - QPoint(0, 12));
    dialog->open();
}

void openTable(Shell& shell, const QString& file) {
    preview(shell, {.table = file}, [&shell](const Source& source) { shell.document().start(source); });
}

void pasteTable(Shell& shell, const QString& text) {
    if (!text.trimmed().contains('\n'))
        throw Error(tr("There is no table to paste. Copy some rows with their headings, then try again."));
    shell.confirmDiscard([&shell, text] { shell.attempt([&] { openTable(shell, savePastedTable(text)); }); });
}

// Takes files and text that are dropped anywhere on the window.
class DropCatcher : public QObject {
public:
    explicit DropCatcher(Shell& shell) : QObject(&shell), shell_(shell) {
        shell.setAcceptDrops(true);
        shell.installEventFilter(this);
    }

private:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
            return false;
        auto* drop = static_cast<QDropEvent*>(event);
        const QString file = drop->mimeData()->urls().value(0).toLocalFile();
        const QString text = drop->mimeData()->text();
        if (file.isEmpty() && (drop->source() || drop->mimeData()->hasUrls() || text.isEmpty()))
            return false;
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        // Later, so that the program that was dragged from does not wait on our questions.
        if (event->type() == QEvent::Drop)
            QTimer::singleShot(0, this, [this, file, text] {
                shell_.attempt([&] { file.isEmpty() ? pasteTable(shell_, text) : openFile(shell_, file); });
            });
        return true;
    }

    Shell& shell_;
};

void installRecent(Shell& shell, QMenu* menu) {
    const auto open = [&shell](const QString& file) { openFile(shell, file); };
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, open] {
        menu->clear();
        for (const QString& file : recentFiles())
            menu->addAction(menuText(QDir::toNativeSeparators(file)), menu, [open, file] { open(file); });
    });
    menu->setEnabled(!recentFiles().isEmpty());
    shell.welcome().setRecent(recentFiles(), open);
    shell.onChange(Change::History, [&shell, menu, jobs = new Jobs(&shell), last = QString()]() mutable {
        const Document& document = shell.document();
        const QString file = document.path().isEmpty() ? document.source().table : document.path();
        if (std::exchange(last, file) == file || file.startsWith(':'))
            return;
        // Settings are flushed to the disk as they are written.
        const auto remember = [file](const Watch&) {
            QStringList files = recentFiles();
            files.removeAll(file);
            files.prepend(file);
            QSettings().setValue("recent", QStringList(files.mid(0, RecentKept)));
            return true;
        };
        jobs->run("recent", remember, [menu](bool) { menu->setEnabled(true); });
    });
}

} // namespace

void openFile(Shell& shell, const QString& file) {
    const QFileInfo info(file);
    if (!info.isFile())
        return shell.complain(tr("Cannot open “%1”: there is no such file.").arg(file));
    shell.confirmDiscard([&shell, path = info.absoluteFilePath()] {
        if (isProjectPath(path))
            shell.document().open(path);
        else
            openTable(shell, path);
    });
}

void installFileCommands(Shell& shell) {
    Document& document = shell.document();
    QMenu* menu = shell.menu(Shell::Menu::File);
    const auto isOpen = [] { return true; };
    const auto askAndOpen = [&shell] {
        QStringList filters = tableFileFilter().split(";;");
        const QString patterns = filters.front().section('(', -1);
        filters.prepend(tr("Tables and projects") + " (*.espalier " + patterns);
        const QString file = QFileDialog::getOpenFileName(&shell, tr("Open"), startFolder(), filters.join(";;"));
        if (!file.isEmpty())
            openFile(shell, file);
    };
    const auto findTable = [&shell, &document] {
        const QString file =
            QFileDialog::getOpenFileName(&shell, tr("Find the table"), startFolder(), tableFileFilter());
        if (!file.isEmpty())
            relocateTable(document, file);
    };
    const auto readAgain = [&shell, &document] {
        preview(shell, document.source(), [&document](const Source& source) {
            if (source != document.source() || !document.study())
                changeSource(document, source);
        });
    };
    shell.addCommand(menu, {"open", tr("&Open…"), QKeySequence::Open, askAndOpen});
    installRecent(shell, menu->addMenu(tr("Open &recent")));
    menu->addMenu(tr("Sa&mples"))->setObjectName("samplesMenu");
    shell.addCommand(menu, {"pasteTable", tr("Paste a &table"), QKeySequence::Paste,
                            [&shell] { pasteTable(shell, QApplication::clipboard()->text()); }});
    menu->addSeparator();
    shell.addCommand(menu, {"changeTable", tr("Change the target or t&ypes…"), {}, readAgain, isOpen});
    shell.addCommand(menu, {"findTable", tr("&Find the table…"), {}, findTable, [&] { return !document.study(); }});
    menu->addSeparator();
    shell.addCommand(menu, {"save", tr("&Save"), QKeySequence::Save, [&shell] { shell.save(false); }, isOpen});
    shell.addCommand(menu, {"saveAs", tr("Save &as…"), tr("Ctrl+Shift+S"), [&shell] { shell.save(true); }, isOpen});
    menu->addSeparator();
    new DropCatcher(shell);
}

void installSamples(Shell& shell) {
    Document& document = shell.document();
    const auto add = [&](const QString& name, const QString& title, const QString& text, const QString& table,
                         const Recipe& recipe, const QString& advice, const Document::Then& then = {}) {
        shell.welcome().addCard(name, title, text, [=, &shell, &document] {
            document.start(sampleSource(table), recipe, {}, [=, &shell] {
                shell.say(advice);
                if (then)
                    then();
            });
        });
    };
    add("weatherSample", tr("Watch ID3 choose"), tr("Fourteen days of weather. Step through the classic example."),
        "weather", Recipe("id3"),
        tr("Press Space to take one step. The candidates on the right show why a test wins."));
    add("creditSample", tr("Guide a tree"), tr("4,454 loans. Forbid, force and round, then let it grow."), "credit",
        Recipe().with("max-leaves", "10"),
        tr("Pick a candidate and press Enter to split on it, or Shift+X to forbid it. Grow does the rest."));
    add("titanicSample", tr("Overfit, then prune"), tr("1,309 Titanic passengers. See what held-out rows say."),
        "titanic", Recipe().with("max-leaves", "none"),
        tr("Grow the tree, then drag along the curve below to see which branches help."),
        [&shell] { shell.showTab("pruningTab"); });
    add("sacramentoSample", tr("Predict a number"), tr("932 house sales in Sacramento. A regression tree."),
        "sacramento", Recipe(), tr("Grow the tree, then prune it. Each node shows its mean price and their spread."));
    for (const auto& [name, title] : {std::pair{"iris", tr("Irises")}, {"penguins", tr("Penguins")}}) {
        const auto start = [&document, name = name] { document.start(sampleSource(name)); };
        shell.addCommand(
            shell.findChild<QMenu*>("samplesMenu"),
            {name + QStringLiteral("Sample"), title, {}, [&shell, start] { shell.confirmDiscard(start); }});
    }
}

void installQuit(Shell& shell) {
    shell.addCommand(Shell::Menu::File, {"quit", tr("&Quit"), tr("Ctrl+Q"), [&shell] { shell.close(); }});
}

} // namespace espalier
