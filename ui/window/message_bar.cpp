#include "ui/window/message_bar.h"

#include "ui/theme/look.h"
#include "ui/theme/widgets.h"

#include <QAccessible>
#include <QBoxLayout>
#include <QPushButton>

namespace espalier {

MessageBar::MessageBar(const QString& objectName, bool closable)
    : text_(makeLabel()), offer_(makeButton({}, objectName + "Offer", "link")) {
    setObjectName(objectName);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 8, 6);
    row->addWidget(text_, 1);
    row->addWidget(offer_);
    connect(offer_, &QPushButton::clicked, this, [this, closable] {
        if (closable)
            dismiss();
        const auto accept = accept_; // it may post another message
        accept();
    });
    if (closable) {
        QPushButton* close = makeButton({}, objectName + "Close", "link");
        close->setIcon(themedIcon("x-lg"));
        close->setIconSize({11, 11});
        close->setAccessibleName(tr("Dismiss"));
        connect(close, &QPushButton::clicked, this, &MessageBar::dismiss);
        row->addWidget(close);
    }
    hide();
}

void MessageBar::post(const QString& text, bool isError, const QString& offer, std::function<void()> accept) {
    setTone(this, isError ? "alert" : "banner");
    text_->setText(text);
    offer_->setText(menuText(offer));
    offer_->setVisible(!offer.isEmpty());
    accept_ = std::move(accept);
    setAccessibleName(text);
    show();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

QString MessageBar::text() const {
    return isHidden() ? QString() : text_->text();
}

} // namespace espalier
