#pragma once

#include <QDockWidget>

class QHBoxLayout;

namespace espalier {

// A panel with a title bar of our own. Afloat, it has an outline and a button that docks it again.
class Dock : public QDockWidget {
public:
    Dock(const QString& objectName, const QString& title, QWidget* parent);

    // What the title bar holds.
    QHBoxLayout& heading() const { return *heading_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* heading_;
};

} // namespace espalier
