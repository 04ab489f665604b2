#include "core/base/error.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/document/document.h"
#include "ui/pictures/picture_export.h"
#include "ui/window/shell.h"
#include "ui/window/tree_pane.h"

#include <QDir>
#include <QMenu>

namespace espalier {

void installExport(Shell& shell) {
    Document& document = shell.document();
    const auto isOpen = [] { return true; };
    const auto exportIt = [&shell, &document] {
        QStringList inputs = document.source().files();
        if (!document.path().isEmpty())
            inputs.prepend(document.path());
        auto* dialog = new ExportDialog(document.work(), document.state().study, shell.treePane().plainScene(),
                                        document.selection(), inputs, &shell);
        QObject::connect(dialog, &ExportDialog::exported, &shell, [&shell](const QString& file) {
            shell.say(tr("Exported to %1").arg(QDir::toNativeSeparators(file)));
        });
        QObject::connect(dialog, &QDialog::finished, dialog, &QObject::deleteLater);
        dialog->open();
    };
    shell.addCommand(Shell::Menu::File, {"export", tr("&Export…"), tr("Ctrl+E"), exportIt, isOpen});
    shell.addCommand(Shell::Menu::File, {"print", tr("&Print…"), QKeySequence::Print,
                                         [&] { printPicture(shell.treePane().plainScene(), &shell); }, isOpen});
    shell.menu(Shell::Menu::File)->addSeparator();
    const auto copy = [&shell, jobs = new Jobs(&shell)] {
        jobs->run(
            "copy",
            [scene = shell.treePane().plainScene()](const Watch& watch) { return PictureCopy::of(scene, {}, watch); },
            [&shell](const PictureCopy& picture) {
                picture.toClipboard();
                shell.say(picture.summary);
            },
            [&shell](const QString& message) { shell.complain(message); });
    };
    shell.addCommand(Shell::Menu::Edit, {"copyPicture", tr("&Copy the picture"), QKeySequence::Copy, copy, isOpen});
}

} // namespace espalier
