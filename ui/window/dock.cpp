#include "ui/window/dock.h"

#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace espalier {

Dock::Dock(const QString& objectName, const QString& title, QWidget* parent)
    : QDockWidget(title, parent), heading_(new QHBoxLayout) {
    setObjectName(objectName);
    QPushButton* back = makeButton(tr("Dock"), objectName + "Back", "link");
    back->setToolTip(tr("Put this panel back in the window"));
    connect(back, &QPushButton::clicked, this, [this] { setFloating(false); });
    connect(this, &QDockWidget::topLevelChanged, this, [this, back](bool floating) {
        back->setVisible(floating);
        // Or else a button in the title bar would take the focus, and with it the space bar.
        if (floating)
            widget()->setFocus();
    });
    auto* bar = new QFrame;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addLayout(heading_, 1);
    auto* corner = new QVBoxLayout;
    corner->setContentsMargins(0, 0, 0, 4);
    corner->addWidget(back, 0, Qt::AlignBottom);
    row->addLayout(corner);
    heading_->setSpacing(6);
    back->hide();
    setTitleBarWidget(bar);
}

void Dock::paintEvent(QPaintEvent*) {
    if (!isFloating())
        return;
    QPainter painter(this);
    painter.setPen(Theme::current().outline);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

} // namespace espalier
