#pragma once

#include "ui/diagram/lettering.h"
#include "ui/diagram/scene.h"

#include <QSizeF>

#include <unordered_map>

namespace espalier {

// The measures that the typesetter and the painter share, in pixels at 100%.
namespace card {
inline constexpr double BarHeight = 7;
inline constexpr double BarSpace = 15; // with the air above and below
inline constexpr double PlotSpace = 76;
inline constexpr double PillHeight = 17;
inline constexpr double PillPadding = 6;
inline constexpr double CaptionGap = 8; // between a title and a caption on its line
inline constexpr double LabelLift = 3;  // between a label and its card
inline constexpr double FootSpace = 23; // below a folded card
} // namespace card

// All that is written on a node and on the edge into it, broken into lines and measured.
struct Face {
    enum class Body { None, Bar, Plot };

    struct Writing {
        QString name; // the attribute or the prediction, unbroken
        QStringList title;
        QStringList captions;
    };

    Writing own;
    Writing asLeaf; // of an inner node, with Look::roomForSteps
    Letters titleLetters;
    Body body = Body::None;
    bool captionBeside = false; // on the title's line
    QString mark;               // "pinned", "by hand"
    QSizeF padding;
    QSizeF size;

    QStringList label;
    QSizeF labelSize{0, 0};
    QString foot;                                   // "+42 leaves"
    std::vector<std::pair<int, QString>> footnotes; // with their numbers

    double textHeight(const Writing& writing) const;
};
using FacePtr = std::shared_ptr<const Face>;

// The footnotes of one diagram. A text that comes up again keeps its number.
class Footnotes {
public:
    // From 1.
    int numberOf(const QString& text);
    const QStringList& texts() const { return texts_; }

private:
    QStringList texts_;
    QHash<QString, int> numbers_;
};

// Writes faces, and remembers them, so that laying out a changed tree measures only the changed nodes.
class Typesetter {
public:
    Typesetter(const Scene& scene, const Look& look);

    const Look& look() const { return look_; }
    // Whether the faces that it remembers hold for this scene.
    bool suits(const Scene& scene) const;
    size_t remembered() const { return known_.size(); }

    struct Request {
        NodeId id = RootId;
        NodePtr node;
        SplitPtr above; // null at the top
        int branch = 0;
        bool folded = false;
    };
    FacePtr face(const Request& request, Footnotes& footnotes);

    // A number on the target's scale, with enough digits to tell this tree's nodes apart.
    QString valueText(double value) const;
    // The analyst's name for a leaf, or what it predicts.
    QString leafTitle(const Node& node) const;

private:
    void writeCard(const Request& request, Face& face, Footnotes& footnotes);
    void measureCard(Face& face) const;
    void writeLabel(const Request& request, Face& face, Footnotes& footnotes) const;
    Face::Writing titled(const QString& name, Letters letters);
    QStringList captions(const Node& node, bool titleSaysPrediction) const;
    bool hasFootnotes() const { return look_.picture && !look_.roomForSteps; }
    bool isIndented() const { return look_.style == Style::Indented; }

    SchemaPtr schema_;
    Look look_;
    Direction direction_;
    int digits_;
    std::unordered_map<NodeId, std::pair<Request, FacePtr>> known_;
    QHash<QString, QStringList> titles_; // those of several lines
};

// What stands under a folded node, and under one that goes on elsewhere in a paged picture.
QString foldedFoot(int leaves);
QString partFoot(int part, int page);

// "good 1,990 · bad 595", the heaviest classes first; or the quartiles.
QStringList countTexts(const Schema& schema, const Stats& stats, const Typesetter& typesetter, int most);

} // namespace espalier
