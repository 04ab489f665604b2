#pragma once

#include <QWidget>

#include <functional>
#include <optional>
#include <vector>

namespace espalier {

// Errors against a count, such as leaves or trials, with one point of it in force and another pointed at.
class ErrorPlot : public QWidget {
public:
    enum class Rows { Training, Validation, CrossValidated };
    struct Series {
        Rows rows;
        std::vector<double> errors;
        std::vector<double> standardErrors; // may be empty
    };
    struct Data {
        QString countName;
        QString errorName;
        bool errorsAreShares = false;
        std::vector<double> counts; // ascending
        std::vector<Series> series;
        std::optional<double> oneErrorLine;
    };

    ErrorPlot(const QString& objectName, const QString& title);

    void setData(Data data);
    // Indices of counts; −1 for none.
    void setMarkers(int inForce, int pointedAt);
    // In this widget's coordinates.
    QPoint positionOf(int index) const;

    std::function<void(int index)> pointed; // by dragging or the arrow keys
    std::function<void(int index)> chosen;  // by a click or Enter

private:
    class Canvas;
    Canvas* canvas_;
};

} // namespace espalier
