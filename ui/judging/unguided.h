#pragma once

#include "core/grow/recipe.h"
#include "core/tree/model.h"
#include "ui/document/jobs.h"

namespace espalier {

class Document;
class Shell;

// The tree that the project's recipe gives unguided. It is grown when it is first wanted, and then once per recipe.
class Unguided : public QObject {
    Q_OBJECT

public:
    explicit Unguided(Shell& shell);
    static Unguided& of(const Shell& shell);

    // Null while it grows, which this sets off, and if it cannot be grown. The project must have rows.
    const Model* model();
    const QString& failure() const { return failure_; }

signals:
    void arrived();

private:
    void forgetIfStale();

    Document& document_;
    std::shared_ptr<const Rows> rows_; // with recipe_, what the rest is for; null if nothing was asked for
    Recipe recipe_;
    std::optional<Model> model_;
    QString failure_;
    Jobs jobs_{this};
};

} // namespace espalier
