#pragma once

#include "ui/pictures/picture.h"

namespace espalier {

// Cuts a tree into parts that each fit a given room, in one look and direction.
class PartCutter {
public:
    // The outline is that of the scene's whole tree. With `paged`, parts have names and may take half the width.
    PartCutter(const Scene& scene, const Outline& outline, const Look& look, QSizeF room, bool paged, Watch watch);

    // Everything that the scene shows, if it fits.
    std::optional<PicturePart> whole();
    // As much as fits of a node's subtree from one of its branches on. The rest is folded.
    PicturePart cut(int top, int firstBranch);
    // Whether the part has folded a node that the scene shows.
    bool wasCut(const TreeLayout::Item& item) const;

    // Sets a layout's heading and footnotes in a width.
    static PicturePart dress(std::shared_ptr<const TreeLayout> layout, QSizeF room, bool paged);

private:
    struct Choice {
        int top;
        int firstBranch = 0;
        int endBranch = INT32_MAX;
        std::vector<int> opened; // below the top
    };
    PicturePart lay(const Choice& choice);
    bool fits(const PicturePart& part) const;
    bool mightFit(int index) const;
    bool fitsWhole(int index);
    bool isInner(int index) const;
    std::vector<int> innerChildren(const Choice& choice, int index) const;
    void openAll(Choice& choice, int index) const;
    void open(Choice& choice, int index) const;
    void limitBranches(Choice& choice);
    void openLargest(Choice& choice);
    void fillUp(Choice& choice);
    std::vector<int> frontier(const Choice& choice) const;
    double importance(int index) const;

    Scene scene_;
    const Outline& outline_;
    Typesetter typesetter_;
    QSizeF room_;
    bool paged_;
    Watch watch_;
    std::vector<int> shownNodes_; // by index: in its subtree
    std::vector<signed char> fitsWhole_;
};

} // namespace espalier
