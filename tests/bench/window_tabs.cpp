#include "tests/bench/window_rig.h"

#include <QComboBox>

namespace espalier {

void benchTabs(WindowRig& rig) {
    const auto show = [&](const QString& tab) { rig.time(tab + " tab", [&] { rig.shell.showTab(tab + "Tab"); }); };
    for (const char* tab : {"settings", "attributes", "arithmetic", "rows", "rule", "stability", "test"})
        show(tab);
    rig.timeDrag("drag a cut", "cutPlot", 0.3, 0.7);
    rig.document.undo();
    rig.wait();
    show("pruning");
    rig.timeDrag("drag along the pruning curve", "pruningPlot", 0.7, 0.15);
    show("evaluation");
    auto* curves = rig.find<QComboBox>("evaluationCurve");
    for (int index = curves->count() - 1; index >= 0; --index)
        rig.time(curves->itemText(index) + " plot", [&] {
            curves->setCurrentIndex(index);
            Q_EMIT curves->activated(index);
        });
    for (const char* tab : {"leaves", "importance", "partition", "follow", "newRows", "history"})
        show(tab);
}

} // namespace espalier
