#pragma once

#include "ui/diagram/ink.h"
#include "ui/diagram/layout.h"
#include "ui/document/jobs.h"

namespace espalier {

// All that showing a scene needs and that takes longer as the tree grows.
struct Staging {
    std::shared_ptr<const TreeLayout> plain;
    std::shared_ptr<const TreeLayout> previewed; // null without a preview; the previewed node is where it is in `plain`
    std::shared_ptr<const Ink> ink;
    QRectF withGhosts; // the plain bounds, with room for a preview at any open node

    const TreeLayout* layout() const { return previewed ? previewed.get() : plain.get(); }
};

// Stages scenes: a small one at once, and a large one in a job, so that the window never waits.
class Stagehand {
public:
    using Show = std::function<void(const Staging&)>;

    Stagehand(QObject* owner, Show show, Jobs::OnFailure fail);
    Q_DISABLE_COPY_MOVE(Stagehand)
    ~Stagehand() = default;

    // Calls `show`, now or later. Of scenes that come faster than they can be staged, some are skipped.
    void stage(const Scene& scene);

private:
    struct Workshop;
    void startJob(const Scene& scene);

    Show show_;
    Jobs::OnFailure fail_;
    std::shared_ptr<Workshop> workshop_; // a running job has it to itself
    std::optional<Scene> waiting_;
    bool skippedLast_ = false;
    Jobs jobs_;
};

} // namespace espalier
