#include "ui/window/tab_dock.h"

#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace espalier {

TabDock::TabDock(const QString& objectName, const QString& title, QWidget* parent)
    : Dock(objectName, title, parent), bar_(new QTabBar), pages_(new QStackedWidget) {
    setNames(bar_, objectName + "Bar", title);
    bar_->setExpanding(false);
    setTone(titleBarWidget(), "tabs");
    heading().setContentsMargins(6, 0, 6, 0);
    heading().addWidget(bar_);
    heading().addStretch();
    // A page's own wishes must not push the docks about when it is first shown.
    pages_->setMinimumSize(180, 90);
    setWidget(pages_);
    connect(bar_, &QTabBar::currentChanged, this, [this] {
        if (isVisible())
            showCurrent();
    });
}

void TabDock::add(TabInfo info) {
    tabs_.emplace_back(std::move(info), nullptr);
    bar_->addTab(menuText(tabs_.back().first.title));
    bar_->updateGeometry(); // a hidden tab bar does not do so itself
}

QWidget* TabDock::bringUp(const QString& name) {
    const auto found = std::ranges::find(tabs_, name, [](const auto& tab) { return tab.first.name; });
    if (found == tabs_.end())
        return nullptr;
    bar_->setCurrentIndex(int(found - tabs_.begin()));
    show();
    raise();
    return showCurrent();
}

void TabDock::hideInapplicable() {
    for (int index = 0; index < bar_->count(); ++index) {
        const auto& applies = tabs_[index].first.applies;
        if (applies && applies() != bar_->isTabVisible(index))
            bar_->setTabVisible(index, !bar_->isTabVisible(index));
    }
    bar_->updateGeometry();
}

void TabDock::showEvent(QShowEvent* event) {
    Dock::showEvent(event);
    showCurrent();
}

QWidget* TabDock::showCurrent() {
    if (bar_->currentIndex() < 0)
        return nullptr;
    auto& [info, page] = tabs_[bar_->currentIndex()];
    if (!page) {
        page = info.make();
        setNames(page, info.name, info.title);
        pages_->addWidget(page);
    }
    pages_->setCurrentWidget(page);
    return page;
}

} // namespace espalier
