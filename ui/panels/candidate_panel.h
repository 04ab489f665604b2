#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;

namespace espalier {

class RowList;
class Shell;

// The selected node's ranking, with the buttons that act on the chosen candidate.
class CandidatePanel : public QWidget {
public:
    struct Column {
        QString name;
        QString title;
        // For the candidates of Document::inspection(). Call cellsChanged when a job has brought new answers.
        std::function<QString(const Candidate&)> text;
        // Told when the user shows or hides the column, so that it is worked out only while wanted.
        std::function<void(bool shown)> toggled;
    };

    explicit CandidatePanel(Shell& shell);

    // Offered in the Columns menu; hidden at first.
    void addColumn(Column column);
    void showColumn(const QString& name, bool shown);
    bool isColumnShown(const QString& name) const;
    void cellsChanged();
    // Puts a sentence in place of the ranking and its buttons. Empty text brings them back.
    void conceal(const QString& text);
    bool isConcealed() const { return !concealment_.isEmpty(); }

    // For the dock's title bar.
    QWidget* summary() const { return summary_; }
    // The buttons' menus, which the commands fill.
    QMenu* forceMenu() const { return forceMenu_; }
    QMenu* forbidMenu() const { return forbidMenu_; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    static constexpr int ChevronWidth = 12;

    struct Row {
        Candidate candidate;
        int rank; // its place in the ranking; −1 for another kind of test of the attribute above
    };

    void buildList();
    void mirror(Changes what);
    void takeRanking();
    void setColumns();
    void fillColumnsMenu();
    void markChoice();
    void updateButtons();
    void updateCover();
    bool isExpanded(int row) const;
    void expand(int row, bool open);

    Shell& shell_;
    Document& document_;
    RowList* list_;
    QWidget* content_;
    QLabel* cover_;
    QWidget* summary_;
    QLabel* figures_;
    QLabel* reason_;
    QPushButton* apply_;
    QPushButton* leaf_;
    QMenu* forceMenu_;
    QMenu* forbidMenu_;
    QMenu* columnsMenu_;
    std::shared_ptr<const Document::Inspection> shown_; // outlives the document's, so that the list does not blink
    std::vector<Row> rows_;
    double bestMerit_ = 0;
    int widthForBranches_ = 0;
    std::vector<Column> extras_;
    std::map<QString, bool> wanted_;
    QString concealment_;
    Jobs jobs_{this};
};

} // namespace espalier
