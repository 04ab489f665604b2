#include "core/base/error.h"
#include "core/base/numbers.h"
#include "ui/diagram/card_painter.h"
#include "ui/diagram/legend.h"
#include "ui/diagram/node_facts.h"
#include "ui/pictures/report.h"
#include "ui/pictures/svg_canvas.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <queue>

namespace espalier {
namespace {

constexpr size_t MostReportNodes = 5000;

// Keeps open the nodes with the most rows, as far as a browser can bear them.
QSet<NodeId> foldsForReport(const Tree& tree) {
    const Outline outline(tree);
    std::priority_queue<std::pair<double, int>> waiting;
    waiting.emplace(0, 0);
    QSet<NodeId> folded;
    for (size_t shown = 1; !waiting.empty();) {
        const int index = -waiting.top().second;
        waiting.pop();
        if (shown >= MostReportNodes && !outline.node(index).isLeaf()) {
            folded.insert(outline[index].id);
            continue;
        }
        for (const int child : outline.children(index))
            waiting.emplace(outline.node(child).stats.weight, -child);
        shown += outline.node(index).children.size();
    }
    return folded;
}

QJsonArray ribbonStripes(const TreeLayout::Item& item, const Ink& ink) {
    QJsonArray stripes;
    for (const auto [label, share] : ink.ribbonStripes(item.node->stats, 0.5 / item.ribbonWidth))
        stripes << QJsonArray{ink.ofRibbon(*item.node, label).name(), roundToDigits(share, 3)};
    return stripes;
}

// Each node's card and label, drawn about the middle of the card's top, with what it takes to place them.
QString nodesJson(const TreeLayout& layout, const Ink& ink, const Watch& watch) {
    std::vector<int> leaves(layout.size());
    for (int index = layout.size() - 1; index > 0; --index) {
        const TreeLayout::Item& item = layout[index];
        leaves[item.parent] += item.end > index + 1 ? leaves[index] : Tree(item.node).leafCount();
    }
    SvgCanvas canvas;
    const Marks marks;
    CardPainter cards(canvas, layout, marks, 1);
    QJsonArray nodes;
    for (int index = 0; index < layout.size(); ++index) {
        watch.check();
        const TreeLayout::Item& item = layout[index];
        const CardPainter::State state{{-item.card.center().x(), -item.card.top()}};
        cards.paint(index, state, ink);
        cards.paintLabel(index, state, ink);
        QStringList tip = nodeFacts(layout, index, marks, ink.words(), 12);
        for (const auto& [number, note] : item.face->footnotes)
            tip << note;
        for (QString& line : tip)
            line = drawable(line).toHtmlEscaped();
        nodes << QJsonObject{{"parent", item.parent},
                             {"room", std::max(item.card.width(), item.face->labelSize.width())},
                             {"height", item.card.height()},
                             {"label", index > 0 ? item.card.top() - layout.labelRect(index).top() : 0},
                             {"ribbon", roundToDigits(item.ribbonWidth, 4)},
                             {"start", roundToDigits(item.ribbonStart, 4)},
                             {"stripes", ribbonStripes(item, ink)},
                             {"foot", foldedFoot(leaves[index]).toHtmlEscaped()},
                             {"svg", "<title>" + tip.join('\n') + "</title>" + canvas.take()}};
    }
    // No name can then end the script element.
    return QString::fromUtf8(QJsonDocument(nodes).toJson(QJsonDocument::Compact)).replace('<', "\\u003c");
}

QString pixelSize(QSizeF size) {
    return QStringLiteral(R"(width="%1" height="%2")").arg(coordinateText(size.width()), coordinateText(size.height()));
}

} // namespace

QString reportTreeHtml(const Scene& scene, const PictureOptions& options, const Watch& watch) {
    Look look = options.look;
    look.picture = true;
    // The page's script sets trees top down.
    look.style = options.style == Style::Indented ? Style::Compact : options.style.value_or(Style::Cards);
    Scene shown = scene;
    shown.folded = foldsForReport(scene.tree);
    const TreeLayout layout(shown, look);
    const Ink ink(scene, look);
    SvgCanvas canvas;

    const Legend legend(ink, look, 1000, 1000, {13, false});
    legend.paint(canvas, {});
    QString html = SvgCanvas::wrap(canvas.take(), legend.size(), R"(class="legend" )" + pixelSize(legend.size()));
    html +=
        R"(<div id="viewer" hidden><svg text-rendering="geometricPrecision"><g></g></svg><div id="tools"><span class="muted">)" +
        tr("Click a node to fold or unfold it. Drag to pan; Ctrl and the wheel zoom.") + "</span>";
    const auto addButton = [&](const QString& name, const QString& text, const QString& tip) {
        html += QStringLiteral(R"(<button name="%1" aria-label="%2">%3</button>)")
                    .arg(name, tip.isEmpty() ? text : tip, text);
    };
    addButton("overview", tr("Overview"), {});
    addButton("unfold", tr("Unfold all"), {});
    addButton("out", "−", tr("Zoom out"));
    addButton("fit", tr("Fit"), {});
    addButton("in", "+", tr("Zoom in"));
    html += "</div></div>\n";

    if (!shown.folded.isEmpty())
        html += R"(<p class="muted">)" +
                tr("The tree is large, so only the %1 nodes with the most rows are drawn.")
                    .arg(groupedText(layout.size())) +
                "</p>\n";

    // Mail programs run no scripts.
    const Picture still =
        composePicture(scene, {.look = options.look, .legend = false}, {.largest = {840, 840}}, watch);
    still.paint(canvas, 0);
    html += "<noscript>" + SvgCanvas::wrap(canvas.take(), still.sheets[0].size(), pixelSize(still.sheets[0].size())) +
            "</noscript>\n";

    if (!layout.footnotes().isEmpty()) {
        html += R"(<div class="scrolls muted">)";
        for (int note = 0; note < layout.footnotes().size(); ++note)
            html += QStringLiteral("<p>[%1] %2</p>\n")
                        .arg(QString::number(note + 1), drawable(layout.footnotes()[note]).toHtmlEscaped());
        html += "</div>\n";
    }
    return html + R"(<script type="application/json" id="nodes">)" + nodesJson(layout, ink, watch) + "</script>\n";
}

} // namespace espalier
