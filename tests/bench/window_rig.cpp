#include "tests/bench/window_rig.h"

#include "core/base/numbers.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <QTextStream>
#include <QTimer>

#include <ctime>

namespace espalier {
namespace {

constexpr int DragFrames = 40;
constexpr int FrameMilliseconds = 16;

double millisecondsOf(const QElapsedTimer& timer) {
    return double(timer.nsecsElapsed()) / 1e6;
}

// Unlike the clock, this leaves out the time in which a busy machine ran something else.
double threadMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return double(time.tv_sec) * 1e3 + double(time.tv_nsec) / 1e6;
}

// Plots redraw in a later turn, and are painted in the one after.
void paintWhatIsDue() {
    for (int turn = 0; turn < 3; ++turn)
        QApplication::processEvents();
}

} // namespace

WindowRig::WindowRig() {
    QObject::connect(&document, &Document::failed, [](const QString& message) { qFatal("%s", qPrintable(message)); });
    shell.resize(1440, 900);
    shell.show();
    paintWhatIsDue();
}

void WindowRig::idle(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void WindowRig::wait(const std::function<bool()>& done) const {
    const auto isIdle = [this] { return std::ranges::all_of(shell.findChildren<Jobs*>(), &Jobs::isIdle); };
    paintWhatIsDue();
    while (done ? !done() : !isIdle()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        paintWhatIsDue();
    }
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void WindowRig::time(const QString& what, const std::function<void()>& start, const std::function<bool()>& done) {
    QElapsedTimer whole;
    QElapsedTimer sinceTick;
    double longestBlock = 0;
    double longestWork = 0;
    double workSoFar = threadMilliseconds();
    const auto tick = [&] {
        const double work = threadMilliseconds();
        longestBlock = std::max(longestBlock, millisecondsOf(sinceTick));
        longestWork = std::max(longestWork, work - std::exchange(workSoFar, work));
        sinceTick.start();
    };
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, tick);
    ticks.start(2);
    whole.start();
    sinceTick.start();
    start();
    wait(done);
    tick();
    QTextStream(stdout) << "  " << what << ": " << roundedText(millisecondsOf(whole)) << " ms; longest block "
                        << roundedText(longestBlock, 2) << " ms, or " << roundedText(longestWork, 2) << " ms of work"
                        << Qt::endl;
}

void WindowRig::timeCommand(const QString& what, const QString& command) {
    time(what, [&] { shell.command(command)->trigger(); });
}

void WindowRig::timeDrag(const QString& what, const QString& widget, double from, double to) {
    QWidget* target = find(widget);
    const auto send = [&](QEvent::Type type, double share) {
        const QPointF place(target->width() * share, target->height() / 2.0);
        QMouseEvent event(type, place, target->mapToGlobal(place), Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(target, &event);
        paintWhatIsDue();
    };
    std::vector<double> frames;
    send(QEvent::MouseButtonPress, from);
    while (frames.size() < DragFrames) {
        const double before = threadMilliseconds();
        send(QEvent::MouseMove, std::lerp(from, to, double(frames.size() + 1) / DragFrames));
        idle(FrameMilliseconds);
        frames.push_back(threadMilliseconds() - before);
    }
    send(QEvent::MouseButtonRelease, to);
    wait();
    std::ranges::sort(frames);
    QTextStream(stdout) << "  " << what << ": " << roundedText(frames[DragFrames / 2], 2)
                        << " ms of work a frame; longest " << roundedText(frames.back(), 2) << " ms" << Qt::endl;
}

} // namespace espalier
