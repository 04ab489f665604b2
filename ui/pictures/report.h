#pragma once

#include "core/export/formats.h"
#include "ui/pictures/picture.h"

namespace espalier {

// One HTML page that holds no rows and no file's name, and loads nothing. Without a study it has no evaluation or
// price. Of the options it takes the title and what the nodes show.
QByteArray reportHtml(const Work& work, const std::optional<Study>& study, const PictureOptions& options,
                      const Watch& watch = {});

// Its row of the table of export formats.
using StudyLoader = std::function<std::optional<Study>(const Project&, const Watch&)>;
ExportFormat reportFormat(const PictureOptions& options, const StudyLoader& load);

// The report's section with the tree, for report.js to lay out.
QString reportTreeHtml(const Scene& scene, const PictureOptions& options, const Watch& watch);

} // namespace espalier
