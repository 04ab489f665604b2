#include "ui/pictures/pdf.h"

#include "core/base/error.h"
#include "ui/pictures/svg_canvas.h"

#include <QPdfWriter>
#include <QRegularExpression>

namespace espalier {

void preparePdf(QPdfWriter& writer, QSizeF points, const QString& title) {
    writer.setCreator(QStringLiteral("Espalier"));
    writer.setTitle(title);
    writer.setResolution(72);
    const bool turned = points.width() > points.height();
    writer.setPageLayout({QPageSize(turned ? points.transposed() : points, QPageSize::Point, {}, QPageSize::ExactMatch),
                          turned ? QPageLayout::Landscape : QPageLayout::Portrait,
                          {}});
}

QByteArray withLinks(QByteArray pdf, const std::vector<PictureSheet>& sheets) {
    if (sheets.front().links.empty())
        return pdf;
    // Qt gives each page an empty array of annotations as an object of its own, which the update replaces.
    static const QRegularExpression pagePattern(R"(\n(\d+) 0 obj\n<<\n/Type /Page\n[^>]*?/Annots (\d+) 0 R)");
    static const QRegularExpression trailerPattern(R"(\ntrailer\n<<(.*)>>\s*startxref\s+(\d+))",
                                                   QRegularExpression::DotMatchesEverythingOption);
    const QString text = QString::fromLatin1(pdf);
    std::vector<QRegularExpressionMatch> pages;
    for (const QRegularExpressionMatch& page : pagePattern.globalMatch(text))
        pages.push_back(page);
    const QRegularExpressionMatch trailer = trailerPattern.match(text, text.lastIndexOf(u"\ntrailer\n"));
    if (pages.size() != sheets.size() || !trailer.hasMatch())
        throw Error(tr("The pages of the PDF could not be linked: this version of Qt writes them in an unknown way."));

    const auto place = [](const PictureSheet& sheet, QPointF point) {
        return coordinateText(point.x() * sheet.scale) + ' ' +
               coordinateText(sheet.points.height() - point.y() * sheet.scale);
    };
    QString table = QStringLiteral("xref\n0 1\n0000000000 65535 f \n");
    for (size_t index = 0; index < sheets.size(); ++index) {
        const PictureSheet& sheet = sheets[index];
        const QString object = pages[index].captured(2);
        table += object + " 1\n" + QString::number(pdf.size()).rightJustified(10, '0') + " 00000 n \n";
        QString links;
        for (const PageLink& link : sheet.links)
            links +=
                QStringLiteral(
                    "<< /Type /Annot /Subtype /Link /Border [0 0 0] /Rect [%1 %2] /Dest [%3 0 R /XYZ %4 null] >>\n")
                    .arg(place(sheet, link.from.bottomLeft()), place(sheet, link.from.topRight()),
                         pages[link.sheet].captured(1), place(sheets[link.sheet], link.to));
        pdf += (object + " 0 obj\n[\n" + links + "]\nendobj\n").toLatin1();
    }
    return pdf + (table + "trailer\n<<" + trailer.captured(1) + "/Prev " + trailer.captured(2) + "\n>>\nstartxref\n" +
                  QString::number(pdf.size()) + "\n%%EOF\n")
                     .toLatin1();
}

} // namespace espalier
