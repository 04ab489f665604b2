#pragma once

#include "core/explain/replay.h"
#include "ui/document/jobs.h"

#include <QTimer>

namespace espalier {

class Shell;

// Shows a Replay of the open project in the window, one moment at a time. The project itself is never changed.
class Player : public QObject {
    Q_OBJECT

public:
    enum class Mode { Off, Playback, Exercise };
    using Position = std::function<int(const Replay&)>;

    // The shell's one player.
    static Player& of(Shell& shell);
    explicit Player(Shell& shell);

    // Works out the replay if need be, then goes to that moment.
    void go(Mode mode, Position position);
    void seek(int moment);
    // From the moment on show, or else from where the project stands.
    void step(int lines);
    // To the next or the last moment that changes the tree.
    void leap(int direction);
    void end();

    void setPlaying(bool playing);
    bool isPlaying() const { return playing_; }
    void setSpeed(double linesPerSecond);
    double speed() const { return speed_; }

    Mode mode() const { return mode_; }
    // Null while off, and while it is worked out.
    std::shared_ptr<const Replay> replay() const { return moment_ >= 0 ? replay_ : nullptr; }
    int moment() const { return moment_; }

signals:
    // Any of the above has changed.
    void moved();

private:
    int start(const Replay& replay) const { return moment_ >= 0 ? moment_ : replay.present(); }
    void illustrate();

    Shell& shell_;
    Mode mode_ = Mode::Off;
    std::shared_ptr<const Replay> replay_; // kept while the project stays as it is
    int moment_ = -1;
    Tree shown_;
    Position wanted_;
    bool playing_ = false;
    double speed_ = 1;
    QTimer timer_;
    Jobs jobs_{this};
};

} // namespace espalier
