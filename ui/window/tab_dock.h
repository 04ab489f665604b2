#pragma once

#include "ui/window/dock.h"

#include <functional>
#include <vector>

class QStackedWidget;
class QTabBar;

namespace espalier {

struct TabInfo {
    QString name; // the page's object name
    QString title;
    std::function<QWidget*()> make; // called when the tab is first shown
    std::function<bool()> applies;  // if given, the tab is there only while this holds; asked with a project open
};

// A dock whose title bar is a row of tabs.
class TabDock : public Dock {
public:
    TabDock(const QString& objectName, const QString& title, QWidget* parent);

    void add(TabInfo info);
    // Null if this dock has no such tab.
    QWidget* bringUp(const QString& name);
    void hideInapplicable();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* showCurrent();

    QTabBar* bar_;
    QStackedWidget* pages_;
    std::vector<std::pair<TabInfo, QWidget*>> tabs_;
};

} // namespace espalier
