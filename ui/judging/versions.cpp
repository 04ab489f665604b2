#include "ui/judging/versions.h"

#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/window/shell.h"

#include <QInputDialog>

namespace espalier {
namespace {

// The name, with a number after it if it is taken: keeping one version never loses another.
QString freeVersionName(const std::vector<Version>& versions, const QString& wanted) {
    QString name = wanted;
    for (int number = 2; std::ranges::count(versions, name, &Version::name) > 0; ++number)
        name = tr("%1 (%2)").arg(wanted, QString::number(number));
    return name;
}

} // namespace

void keepVersion(Shell& shell) {
    Document& document = shell.document();
    const QString usual = tr("Version %1").arg(document.state().versions.size() + 1);
    bool accepted = false;
    const QString typed = QInputDialog::getText(&shell, tr("Keep as a version"),
                                                tr("A name for the tree, recipe and guidance as they are now:"),
                                                QLineEdit::Normal, usual, &accepted)
                              .simplified();
    if (!accepted)
        return;
    document.revise(tr("Keep a version"), [wanted = typed.isEmpty() ? usual : typed](Draft& draft) {
        const QString name = freeVersionName(draft.versions, wanted);
        draft.versions.push_back({name, draft.work});
        draft.text = tr("Keep the version “%1”").arg(name);
    });
}

void restoreVersion(Document& document, const QString& name) {
    document.revise(tr("Go back to the version “%1”").arg(name), [name](Draft& draft) {
        const auto found = std::ranges::find(draft.versions, name, &Version::name);
        if (found == draft.versions.end())
            throw Error(tr("The version “%1” is no longer there.").arg(name));
        if (found->work.schema() != draft.work.schema())
            throw Error(tr("The version “%1” was made for other columns or categories.").arg(name));
        const Stats now = draft.work.tree().root()->stats;
        draft.work = found->work;
        const Stats then = draft.work.tree().root()->stats;
        if (draft.study && (now.rows != then.rows || now.counts != then.counts || now.mean != then.mean))
            draft.work = draft.bench().recount();
    });
}

void removeVersion(Document& document, const QString& name) {
    document.revise(tr("Remove the version “%1”").arg(name), [name](Draft& draft) {
        std::erase_if(draft.versions, [&](const Version& each) { return each.name == name; });
    });
}

} // namespace espalier
