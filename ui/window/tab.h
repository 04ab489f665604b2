#pragma once

#include "ui/document/change.h"
#include "ui/document/jobs.h"

#include <QWidget>

class QLabel;

namespace espalier {

class Document;
class Shell;

// A page of a dock that works only while it is visible. Lay out the widget itself.
class Tab : public QWidget {
    Q_OBJECT

public:
    enum class Needs { Project, Rows };

    // Change::Project and Change::Data are always watched.
    Tab(Shell& shell, Changes watched, Needs needs = Needs::Rows);

protected:
    // Called while visible and what is needed is there, if something watched or the theme has changed since last time.
    // The jobs from the last call have been cancelled, and the notice cleared.
    virtual void refresh() = 0;
    // The tab went out of sight, or is about to be refreshed for another project: take back marks and visitors.
    virtual void leave() {}
    // Asks for a refresh, at once if visible.
    void invalidate();
    // For a tab that takes its colours as it paints, and whose work is too slow to repeat for nothing.
    void ignoreThemeChanges();
    // Covers the tab with a sentence, such as why there is nothing to show. Empty text uncovers it.
    void setNotice(const QString& text);

    Shell& shell() const { return shell_; }
    Document& document() const;
    // Cancelled when the tab is hidden. A job's failure becomes the notice.
    Jobs& jobs() { return jobs_; }

    bool event(QEvent* event) override;

private:
    void catchUp();

    Shell& shell_;
    Needs needs_;
    QLabel* notice_;
    bool stale_ = true;
    Jobs jobs_{this};
};

} // namespace espalier
