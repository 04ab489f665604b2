#pragma once

#include <QString>

#include <exception>
#include <functional>

namespace espalier {

class Cancelled : public std::exception {};

// How long work reports progress and learns that it should stop. Both functions are called from any thread.
struct Watch {
    std::function<bool()> isCancelled;
    std::function<void(const QString& stage, double fraction)> onProgress;

    void check() const {
        if (isCancelled && isCancelled())
            throw Cancelled();
    }
    void report(const QString& stage, double fraction) const {
        check();
        if (onProgress)
            onProgress(stage, fraction);
    }
    // For parts of a job whose own progress would mislead.
    Watch quiet() const { return {isCancelled, {}}; }
};

} // namespace espalier
