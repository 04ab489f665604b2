#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QPushButton;

namespace espalier {

// A strip with one message, hidden while it has none.
class MessageBar : public QFrame {
public:
    explicit MessageBar(const QString& objectName, bool closable = true);

    void post(const QString& text, bool isError, const QString& offer = {}, std::function<void()> accept = {});
    void dismiss() { hide(); }
    // Empty once dismissed.
    QString text() const;

private:
    QLabel* text_;
    QPushButton* offer_;
    std::function<void()> accept_;
};

} // namespace espalier
