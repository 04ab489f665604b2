#pragma once

#include <QStatusBar>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace espalier {

class Document;

// Figures on the left; on the right the running job with its Stop button, or else the suggested next move.
class StatusLine : public QStatusBar {
public:
    explicit StatusLine(Document& document);

    void setPart(const QString& name, const QString& text, const QString& tip);
    QString part(const QString& name) const;
    // A null action suggests nothing.
    void suggest(const QString& text, QAction* action);

private:
    struct Part {
        QLabel* dot;
        QLabel* label;
    };

    QHBoxLayout* row_;
    std::vector<Part> parts_;
    QPushButton* suggestion_;
    QAction* suggested_ = nullptr;
};

} // namespace espalier
