#include "ui/teaching/player.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/scene.h"
#include "ui/document/discard.h"
#include "ui/document/document.h"
#include "ui/window/shell.h"

namespace espalier {
namespace {

// Each step builds the tree of its moment, and has to be done within a frame or two.
constexpr int MostPlaybackNodes = 20'000;

void refuseTooLarge(const Tree& tree) {
    if (const int nodes = Outline(tree).size(); nodes > MostPlaybackNodes)
        throw Error(tr("The grown tree has %1 nodes, and playback goes through up to %2. Set a limit on its leaves.")
                        .arg(groupedText(nodes), groupedText(MostPlaybackNodes)));
}

} // namespace

Player& Player::of(Shell& shell) {
    auto* player = shell.findChild<Player*>(QString(), Qt::FindDirectChildrenOnly);
    return player ? *player : *new Player(shell);
}

Player::Player(Shell& shell) : QObject(&shell), shell_(shell) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this] { seek(moment_ + 1); });
    connect(&shell.document(), &Document::changed, this, [this](Changes what) {
        const auto& visitor = shell_.document().visitor();
        const bool isStale = what & (Change::Data | Change::Tree | Change::Recipe | Change::Guidance);
        if (isStale || (moment_ >= 0 && (!visitor || visitor->owner != this)))
            end();
        if (isStale && replay_)
            discard(std::move(replay_));
    });
}

void Player::go(Mode mode, Position position) {
    const Document& document = shell_.document();
    if (!document.study())
        return;
    playing_ = playing_ && mode == Mode::Playback;
    mode_ = mode;
    if (replay_)
        return seek(position(*replay_));
    wanted_ = std::move(position);
    if (jobs_.isIdle())
        jobs_.run(
            "replay",
            [study = *document.study(), work = document.work()](const Watch& watch) {
                refuseTooLarge(work.grown);
                auto replay = std::make_shared<const Replay>(study, work, watch);
                refuseTooLarge(replay->work().grown);
                return replay;
            },
            [this](std::shared_ptr<const Replay> replay) {
                replay_ = std::move(replay);
                seek(wanted_(*replay_));
            },
            [this](const QString& message) {
                end();
                shell_.complain(message);
            });
    Q_EMIT moved();
}

void Player::seek(int moment) {
    const Replay& replay = *replay_;
    moment = std::clamp(moment, 0, replay.size() - 1);
    if (moment_ < 0 || replay[moment].stage != replay[moment_].stage)
        shown_ = replay.treeAt(moment);
    moment_ = moment;
    playing_ = playing_ && moment < replay.size() - 1;
    if (playing_)
        timer_.start(int(1000 / speed_));
    shell_.document().show({this, shown_});
    if (moment_ >= 0)
        illustrate();
    Q_EMIT moved();
}

void Player::illustrate() {
    Document& document = shell_.document();
    const Path path = replay_->pathAt(moment_);
    const Replay::Line line = (*replay_)[moment_].line;
    document.select(path);
    document.resetChoice();
    Marks marks;
    if (line == Replay::Line::Compare && mode_ == Mode::Playback &&
        replay_->verdictAt(moment_)->outcome == Verdict::Outcome::Pruned)
        marks.doomed.insert(idOf(path));
    shell_.setMarks(this, marks);
    if (line == Replay::Line::Choose)
        document.whenRanked([this, moment = moment_] {
            if (moment == moment_ && (*replay_)[moment].line == Replay::Line::Choose)
                shell_.document().chooseTest(replay_->grownNode(moment).split->test);
        });
}

void Player::step(int lines) {
    setPlaying(false);
    go(Mode::Playback, [this, lines](const Replay& replay) { return start(replay) + lines; });
}

void Player::leap(int direction) {
    setPlaying(false);
    go(Mode::Playback, [this, direction](const Replay& replay) {
        int moment = start(replay) + direction;
        while (moment > 0 && moment < replay.size() && replay[moment].stage == replay[moment - 1].stage)
            moment += direction;
        return moment;
    });
}

void Player::end() {
    if (std::exchange(mode_, Mode::Off) == Mode::Off)
        return;
    jobs_.cancelAll();
    timer_.stop();
    playing_ = false;
    moment_ = -1;
    shell_.setMarks(this, {});
    shell_.document().stopShowing(this);
    shell_.document().resetChoice();
    Q_EMIT moved();
}

void Player::setPlaying(bool playing) {
    if (std::exchange(playing_, playing) == playing)
        return;
    timer_.stop();
    if (playing)
        go(Mode::Playback,
           [this](const Replay& replay) { return moment_ < 0 || moment_ == replay.size() - 1 ? 0 : moment_ + 1; });
    else
        Q_EMIT moved();
}

void Player::setSpeed(double linesPerSecond) {
    speed_ = linesPerSecond;
    Q_EMIT moved();
}

} // namespace espalier
