#include "app/window.h"

#include "app/terminal.h"
#include "core/base/error.h"
#include "ui/commands/files.h"
#include "ui/window/shell.h"

#include <QApplication>
#include <QIcon>
#include <QScreen>

namespace espalier {
namespace {

// Where there is no display, Qt would abort, and advise reinstalling.
void refuseWithoutDisplay(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type != QtFatalMsg) {
        std::fputs(qPrintable(qFormatLogMessage(type, context, message) + '\n'), stderr);
        return;
    }
    printError(tr("The window cannot open without a display. “espalier --help” lists the commands, which need none."));
    std::_Exit(1);
}

} // namespace

int runWindow(int argc, char** argv, const QString& file) {
    argc = std::min(argc, 1); // the rest has been parsed, and is not for Qt
    qInstallMessageHandler(refuseWithoutDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setOrganizationName("espalier");
    QApplication::setApplicationName("espalier");
    QApplication::setApplicationVersion(ESPALIER_VERSION);
    QApplication::setDesktopFileName("espalier");
    QApplication::setWindowIcon(QIcon(":/icons/espalier.svg"));
    Shell shell;
    // A window as large as the screen leaves no room for its frame, and would lose its status line off the edge.
    const QSize room = shell.screen()->availableSize();
    if (shell.width() >= room.width() || shell.height() >= room.height())
        shell.setWindowState(Qt::WindowMaximized);
    shell.show();
    if (!file.isEmpty())
        openFile(shell, file);
    return QApplication::exec();
}

} // namespace espalier
