#pragma once

#include <QWidget>

#include <functional>

class QGridLayout;

namespace espalier {

class MessageBar;
class Shell;
struct Source;

// One of the tables in resources/samples, such as "iris", with its usual target and held-out share.
Source sampleSource(const QString& name);

// What the window shows until a project is open.
class Welcome : public QWidget {
public:
    explicit Welcome(Shell& shell);

    // Also listed under File, Samples. `start` runs once unsaved work has been dealt with. A card with the name of an
    // earlier one replaces what that one starts.
    void addCard(const QString& name, const QString& title, const QString& text, std::function<void()> start);
    void setRecent(const QStringList& files, const std::function<void(const QString&)>& open);
    MessageBar& messageBar() const { return *messages_; }

private:
    Shell& shell_;
    MessageBar* messages_;
    QGridLayout* cards_;
    QWidget* recent_;
    std::map<QString, std::function<void()>> starters_;
};

} // namespace espalier
