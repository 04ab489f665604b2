#include "ui/dialogs/import_notes.h"

#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace espalier {

ImportNotes::ImportNotes(EditSink change) : change_(std::move(change)) {
    setNames(this, "importNotes", espalier::tr("Notes"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    hide();
}

QWidget* ImportNotes::makeCard(const ReadNote& note) {
    auto* card = new QFrame;
    setTone(card, "card");
    QLabel* text = makeLabel(note.text, note.isQuestion ? "warning" : "");
    text->setWordWrap(true);
    auto* layout = new QHBoxLayout(card);
    layout->setContentsMargins(10, 6, 6, 6);
    layout->addWidget(text, 1);
    for (const ReadAnswer& answer : note.answers) {
        QPushButton* button = makeButton(answer.label, "importAnswer", note.isQuestion ? "" : "link");
        connect(button, &QPushButton::clicked, this, [this, apply = answer.apply] { change_(apply); });
        layout->addWidget(button);
    }
    return card;
}

void ImportNotes::showNotes(std::vector<ReadNote> notes) {
    constexpr size_t MostCards = 40;
    auto front = notes.begin();
    for (auto note = front; note != notes.end(); ++note)
        if (note->isQuestion)
            std::rotate(front++, note, note + 1);
    if (notes.size() > MostCards) {
        const size_t others = notes.size() - MostCards + 1;
        notes.resize(MostCards);
        notes.back() = {espalier::tr("There are %1 more notes. They appear as these are answered.").arg(others)};
    }
    auto* cards = new QWidget;
    auto* layout = new QVBoxLayout(cards);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (const ReadNote& note : notes)
        layout->addWidget(makeCard(note));
    setWidget(cards);
    setVisible(!notes.empty());
    fitHeight();
}

void ImportNotes::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    fitHeight();
}

void ImportNotes::fitHeight() {
    if (widget())
        setFixedHeight(std::clamp(widget()->heightForWidth(width()), 0, 12 * fontMetrics().height()));
}

} // namespace espalier
