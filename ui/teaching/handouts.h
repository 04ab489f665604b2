#pragma once

#include "core/export/formats.h"
#include "ui/pictures/picture.h"

namespace espalier {

enum class Handout {
    Slides, // a page for the root, and one for each split with its ranking
    Worksheet,
    AnswerKey,
};

// A PDF. Without rows there are slides that lack their rankings, and no worksheet. Any thread may call this.
QByteArray handoutBytes(Handout handout, const Work& work, const std::optional<Study>& study,
                        const PictureOptions& options, const Watch& watch = {});
// The same as an export format, which reads the project's table. `tell` hears of a table that is gone.
ExportFormat handoutFormat(Handout handout, const PictureOptions& options,
                           const std::function<void(const QString&)>& tell);

} // namespace espalier
