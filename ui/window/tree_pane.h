#pragma once

#include "ui/diagram/scene.h"
#include "ui/document/change.h"
#include "ui/document/jobs.h"

#include <QWidget>

class QBoxLayout;

namespace espalier {

class MessageBar;
class Shell;
class TreeView;

// The middle of the window: keeps a TreeView in step with the document, and holds how the tree is looked at.
class TreePane : public QWidget {
public:
    explicit TreePane(Shell& shell);

    TreeView& view() const { return *view_; }
    MessageBar& messageBar() const { return *messages_; }
    // A strip above the tree, such as a lesson's text.
    void addAbove(QWidget* strip);
    // A widget that shares the width with the tree, such as a second view.
    void addBeside(QWidget* widget);

    void setMarks(const QObject* owner, const Marks& marks);
    void toggleFold(const Path& path);
    void unfoldAll();
    void setDirection(Direction direction);
    // As on screen, but without a preview: what an export shows.
    Scene plainScene() const;

private:
    void mirror(Changes what);
    void numberOpenNodes();
    void updateScene();
    void updateMarks();

    Shell& shell_;
    TreeView* view_;
    MessageBar* messages_;
    MessageBar* banner_;
    QBoxLayout* column_;
    QBoxLayout* row_;
    Direction direction_ = Direction::Down;
    QSet<NodeId> folded_;
    Marks usual_;
    std::vector<std::pair<const QObject*, Marks>> layers_;
    Jobs jobs_{this};
};

} // namespace espalier
