#pragma once

#include "core/tree/model.h"

#include <QHash>
#include <QSet>

#include <optional>

namespace espalier {

enum class Direction { Down, Right };

// What a diagram shows. All of this moves nodes, so a change needs a new layout.
struct Scene {
    SchemaPtr schema;
    Tree tree;
    Direction direction = Direction::Down;
    QSet<NodeId> folded;

    // A node drawn with other children, as ghosts: what a candidate test would give it.
    struct Preview {
        Path path;
        NodePtr node;
        bool operator==(const Preview&) const = default;
    };
    std::optional<Preview> preview;

    // For a part of the tree: the node drawn at the top, and which of its branches are drawn.
    Path top;
    int firstBranch = 0;
    int endBranch = INT32_MAX;

    bool operator==(const Scene&) const = default;
};

enum class Style {
    Cards,    // as on screen
    Compact,  // as in a textbook: names joined by thin edges
    Plots,    // compact, with a bar or box plot in each leaf
    Indented, // compact, one node below another, for a narrow page; it runs to the right, whatever the scene says
};

// How a scene is drawn. The defaults are the screen's.
struct Look {
    Style style = Style::Cards;
    // For a picture, cards are no wider than their text, and what a tooltip would say becomes a footnote.
    bool picture = false;
    bool tight = false;   // gives up air to fit a page
    bool shallow = false; // for a deep tree in a picture: leaves jut into the next levels, and labels wrap early
    bool greyscale = false;
    bool bar = true; // the class bar or box plot
    bool rows = true;
    bool share = true;         // the predicted class's share, or the mean and standard deviation
    bool counts = false;       // the weight of each class, or the quartiles
    bool analystMarks = true;  // "pinned", "by hand" and notes
    bool roomForSteps = false; // each inner card is large enough for the leaf that it once was; no footnotes

    bool operator==(const Look&) const = default;
};

// What is drawn on top. None of this moves a node.
struct Marks {
    std::optional<Path> selected;
    QHash<NodeId, int> queuePlaces;  // of open nodes, from 0
    QSet<NodeId> doomed;             // the nodes whose descendants are about to be pruned
    QHash<NodeId, double> lit;       // highlighted nodes and the edges into them, each with a share from 0 to 1
    QHash<NodeId, QString> badges;   // a word in place of the usual badge
    QHash<NodeId, QString> details;  // one more line for the near view and the tooltip
    QHash<NodeId, Stats> otherStats; // other rows at each node: validation rows, or a table laid over the tree
    bool drawsOtherBar = false;      // a second class bar for those, not only their number
    QString scoreName;               // what Split::score is
    int focusClass = -1;             // a class shown against the rest
    int steps = INT32_MAX;           // only the splits with a lower Node::step are drawn; see Look::roomForSteps
};

} // namespace espalier
