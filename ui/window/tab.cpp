#include "ui/window/tab.h"

#include "ui/document/document.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QEvent>

namespace espalier {

Tab::Tab(Shell& shell, Changes watched, Needs needs) : shell_(shell), needs_(needs), notice_(makeLabel({}, "notice")) {
    notice_->setParent(this);
    notice_->setObjectName("notice");
    notice_->setAlignment(Qt::AlignCenter);
    notice_->setWordWrap(true);
    notice_->hide();
    connect(&jobs_, &Jobs::failed, this, &Tab::setNotice);
    connect(&document(), &Document::changed, this, [this, watched](Changes what) {
        if (what & Change::Project)
            leave();
        if (what & (watched | Change::Project | Change::Data))
            invalidate();
    });
    connect(&shell, &Shell::lookChanged, this, &Tab::invalidate);
}

Document& Tab::document() const {
    return shell_.document();
}

void Tab::ignoreThemeChanges() {
    disconnect(&shell_, &Shell::lookChanged, this, &Tab::invalidate);
}

void Tab::invalidate() {
    stale_ = true;
    catchUp();
}

void Tab::catchUp() {
    if (!stale_ || !isVisible() || !document().isOpen())
        return;
    stale_ = false;
    jobs_.cancelAll();
    if (needs_ == Needs::Rows && !document().study())
        return setNotice(tr("This needs the table’s rows. %1").arg(document().state().whyNoData));
    setNotice({});
    try {
        refresh();
    } catch (const std::exception& failure) {
        setNotice(failureText(failure));
    }
}

void Tab::setNotice(const QString& text) {
    notice_->setText(text);
    notice_->setGeometry(rect());
    notice_->setVisible(!text.isEmpty());
    notice_->raise();
}

bool Tab::event(QEvent* event) {
    if (event->type() == QEvent::Show) {
        catchUp();
    } else if (event->type() == QEvent::Hide && !event->spontaneous()) {
        stale_ = stale_ || !jobs_.isIdle();
        jobs_.cancelAll();
        leave();
    } else if (event->type() == QEvent::Resize) {
        notice_->setGeometry(rect());
    }
    return QWidget::event(event);
}

} // namespace espalier
