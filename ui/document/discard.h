#pragma once

#include <QThreadPool>

namespace espalier {

// Lets go of something on another thread, since freeing all that belongs to a large tree takes a while.
template <class Thing>
void discard(Thing thing) {
    QThreadPool::globalInstance()->start([held = std::make_shared<Thing>(std::move(thing))] { *held = {}; });
}

} // namespace espalier
