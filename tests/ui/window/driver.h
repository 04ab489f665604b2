#pragma once

#include "ui/document/document.h"
#include "ui/window/shell.h"

#include <QMessageBox>
#include <QTemporaryDir>
#include <QTest>

namespace espalier::testing {

// Waits until no job under this object is running.
void settle(QObject& root);

// A shown window, and a user's hands. Each action waits for the jobs that it starts.
class Driver {
public:
    Driver();

    // Skips the import preview. `table` is a file in tests/data.
    void start(const QString& table, const QString& target, const Recipe& recipe = Recipe(), double holdout = 0);
    void settle();

    template <class Widget = QWidget>
    Widget* find(const QString& name) const {
        // A dialog that was just closed may linger until it is deleted.
        const QList<Widget*> found = shell.findChildren<Widget*>(name);
        if (found.isEmpty())
            qFatal("No widget is named %s", qPrintable(name));
        return found.back();
    }
    // To whatever has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    void click(const QString& name);
    void run(const QString& command);
    void clickNode(const Path& path);
    // The first row whose first column starts with this text.
    void clickRow(const QString& list, const QString& text);
    void choose(const QString& comboBox, const QString& text);
    void drag(QWidget* widget, const QPoint& from, const QPoint& to);
    // Runs `answer` on the next modal dialog, once it is up.
    void whenAsked(std::function<void(QWidget* dialog)> answer);
    // Answers the next message box.
    void whenAskedPress(QMessageBox::StandardButton button);
    // Answers the next file dialog.
    void whenAskedForFile(const QString& file);

    // Shows each tab that applies in turn, and tells `visit` its name.
    void visitTabs(const std::function<void(const QString& tab)>& visit);
    // Writes a file into `folder`, and returns its path.
    QString write(const QString& name, const QByteArray& bytes) const;

    QString message() const;
    QStringList column(const QString& list, int column = 0) const;
    // The name of the attribute tested at a node; empty at a leaf.
    QString testedAt(const Path& path) const;
    int leaves() const { return document.tree().leafCount(); }

    QTemporaryDir folder;
    Shell shell;
    Document& document = shell.document();
};

} // namespace espalier::testing
