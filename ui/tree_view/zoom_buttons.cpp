#include "ui/tree_view/zoom_buttons.h"

#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QToolButton>

namespace espalier {

ZoomButtons::ZoomButtons(QWidget* parent, const Action& zoomOut, const Action& fit, const Action& zoomIn)
    : QFrame(parent) {
    setCursor(Qt::ArrowCursor);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    const auto add = [&](const char* name, const QString& text, const QString& tip, const Action& action) {
        auto* button = new QToolButton;
        setNames(button, name, tip);
        button->setText(text);
        button->setToolTip(tip);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
    };
    add("treeZoomOut", QStringLiteral("−"), tr("Zoom out"), zoomOut);
    add("treeFit", tr("Fit"), tr("Show the whole tree"), fit);
    add("treeZoomIn", QStringLiteral("+"), tr("Zoom in"), zoomIn);
}

void ZoomButtons::restyle() {
    const Theme& theme = Theme::current();
    setStyleSheet(QStringLiteral(".QFrame { background: %1; border: 1px solid %2; border-radius: 6px; }"
                                 "QToolButton { background: transparent; color: %3; border: none; border-radius: 4px;"
                                 " padding: 3px 6px; min-width: 14px; }"
                                 "QToolButton:hover { background: %4; }")
                      .arg(theme.panel.name(), theme.line.name(), theme.text.name(), theme.accentTint.name()));
}

} // namespace espalier
