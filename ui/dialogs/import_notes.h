#pragma once

#include "core/io/read_table.h"
#include "ui/dialogs/import_models.h"

#include <QScrollArea>

namespace espalier {

// The reader's notes, open questions first, each with a button for every answer.
class ImportNotes : public QScrollArea {
public:
    explicit ImportNotes(EditSink change);

    void showNotes(std::vector<ReadNote> notes);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeCard(const ReadNote& note);
    void fitHeight();

    EditSink change_;
};

} // namespace espalier
