#pragma once

#include "core/base/watch.h"

#include <QObject>

#include <map>
#include <memory>
#include <thread>

namespace espalier {

// What to tell the user of this exception.
QString failureText(const std::exception& failure);

// Runs work off the window's thread. Among jobs of one kind the newest wins: the older one is cancelled, and neither
// its result nor its failure is reported. Destroying this cancels all jobs and waits for them.
class Jobs : public QObject {
    Q_OBJECT

public:
    using OnFailure = std::function<void(const QString& message)>;

    explicit Jobs(QObject* owner);
    ~Jobs() override;

    // `work(const Watch&)` runs on another thread, so it captures values only; `done(result)` runs on this one.
    // What either throws goes to `onFailure`, or without one to the signal `failed`.
    template <class Task, class Done>
    void run(const QString& kind, Task work, Done done, OnFailure onFailure = {}) {
        const auto body = [work = std::move(work), done = std::move(done)](const Watch& watch) -> Delivery {
            return [done, result = std::make_shared<decltype(work(watch))>(work(watch))] { done(std::move(*result)); };
        };
        start(kind, body, std::move(onFailure));
    }

    void cancel(const QString& kind);
    void cancelAll();
    bool isRunning(const QString& kind) const;
    bool isIdle() const { return lanes_.empty(); }

signals:
    void progressed(const QString& kind, const QString& stage, double fraction);
    void failed(const QString& message);

private:
    using Delivery = std::function<void()>;
    using Body = std::function<Delivery(const Watch&)>;
    struct Job;
    // A kind's jobs run one at a time, so that a burst of requests costs two runs, not one each.
    struct Lane {
        std::shared_ptr<Job> running;
        std::shared_ptr<Job> waiting;
    };

    void start(const QString& kind, Body body, OnFailure onFailure);
    void launch(const std::shared_ptr<Job>& job);
    void perform(const std::shared_ptr<Job>& job);
    void finish(const std::shared_ptr<Job>& job, const Delivery& deliver);

    std::map<QString, Lane> lanes_;
    std::jthread spent_; // the last job's, which may take a moment yet to end
};

} // namespace espalier
