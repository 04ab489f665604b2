#include "ui/plots/error_plot.h"

#include "core/base/numbers.h"
#include "ui/plots/plot.h"
#include "ui/theme/theme.h"

namespace espalier {
namespace {

// Beyond these, the small trees that matter would be squeezed into the corner, and the marks would touch.
constexpr double LogScaleFrom = 60;
constexpr size_t MostDots = 40;

QVector<double> asVector(const std::vector<double>& values) {
    return {values.begin(), values.end()};
}

} // namespace

class ErrorPlot::Canvas : public Plot {
public:
    Canvas(ErrorPlot& owner, const QString& objectName, const QString& title) : Plot(objectName, title), owner_(owner) {
        setFocusPolicy(Qt::StrongFocus);
        setCursor(Qt::PointingHandCursor);
        legend->setVisible(true);
        legend->setIconSize(18, 10);
        legend->setRowSpacing(0);
        legend->setMargins({0, 8, 10, 0});
        auto* side = new QCPLayoutGrid;
        plotLayout()->addElement(0, 1, side);
        plotLayout()->setColumnStretchFactor(1, 0.001);
        side->addElement(0, 0, legend);
        side->addElement(1, 0, new QCPLayoutElement(this));
        side->setRowStretchFactor(0, 0.001);
        axisRect()->setMinimumMargins({8, 8, 6, 0});
        axisRect()->setMinimumSize(40, 20);
        xAxis->setLabelPadding(0);
        for (QCPItemStraightLine* marker : {inForce_, pointer_})
            marker->setLayer("overlay");
    }

    void fill() {
        const Theme& theme = Theme::current();
        clearPlottables();
        const QVector<double> counts = asVector(data.counts);
        const bool dots = data.counts.size() <= MostDots;
        for (const Series& series : data.series) {
            const int kind = int(series.rows);
            const QColor color = std::array{theme.mutedText, classColor(5), theme.accent}[kind];
            QCPGraph* graph = addGraph();
            graph->setName(QStringList{tr("Training"), tr("Validation"), tr("Cross-validated")}[kind]);
            graph->setData(counts, asVector(series.errors), true);
            graph->setPen(QPen(color, series.rows == Rows::Training ? 1.0 : 1.8));
            if (dots && series.rows != Rows::Training)
                graph->setScatterStyle(
                    {series.rows == Rows::Validation ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle, color,
                     color, 4});
            if (series.standardErrors.empty())
                continue;
            auto* bars = new QCPErrorBars(xAxis, yAxis);
            bars->removeFromLegend();
            bars->setDataPlottable(graph);
            bars->setData(asVector(series.standardErrors));
            bars->setWhiskerWidth(0);
            bars->setSymbolGap(0);
            bars->setPen(QColor(color.red(), color.green(), color.blue(), dots ? 130 : 50));
        }
        if (data.oneErrorLine) {
            QCPGraph* line = addGraph();
            line->setName(tr("Least + 1 SE"));
            line->setData({counts.front(), counts.back()}, {*data.oneErrorLine, *data.oneErrorLine});
            line->setPen(QPen(theme.accent, 1, Qt::DashLine));
        }
        scaleAxes();
        inForce_->setPen(QPen(theme.text, 1.5));
        pointer_->setPen(QPen(theme.text, 1.5, Qt::DashLine));
        redraw();
    }

    void place(int inForce, int pointedAt) {
        current_ = pointedAt >= 0 ? pointedAt : inForce;
        for (const auto& [marker, index] : {std::pair{inForce_, inForce}, {pointer_, pointedAt}}) {
            const bool shown = index >= 0 && index < int(data.counts.size());
            marker->setVisible(shown);
            marker->point1->setCoords(shown ? data.counts[index] : 1, 0);
            marker->point2->setCoords(shown ? data.counts[index] : 1, 1);
        }
        layer("overlay")->replot();
    }

    Data data;

protected:
    void mousePressEvent(QMouseEvent* event) override {
        pressed_ =
            event->button() == Qt::LeftButton && !data.counts.empty() && event->pos().x() < axisRect()->right() + 8;
        dragged_ = false;
        pressX_ = event->pos().x();
        if (pressed_)
            owner_.pointed(nearest(pressX_));
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (!pressed_)
            return;
        dragged_ = dragged_ || std::abs(event->pos().x() - pressX_) > 3;
        if (const int index = nearest(event->pos().x()); dragged_ && index != current_)
            owner_.pointed(index);
    }

    void mouseReleaseEvent(QMouseEvent*) override {
        if (std::exchange(pressed_, false) && !dragged_)
            owner_.chosen(nearest(pressX_));
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        if (!data.counts.empty() && (key == Qt::Key_Left || key == Qt::Key_Right))
            owner_.pointed(std::clamp(current_ + (key == Qt::Key_Left ? -1 : 1), 0, int(data.counts.size()) - 1));
        else if (current_ >= 0 && (key == Qt::Key_Return || key == Qt::Key_Enter))
            owner_.chosen(current_);
        else
            event->ignore();
    }

private:
    void scaleAxes() {
        const double least = data.counts.front();
        const double most = data.counts.back();
        const bool logarithmic = most >= LogScaleFrom && least > 0;
        xAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        if (logarithmic) {
            const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
            for (int64_t power = 1; double(power) <= most; power *= 10)
                for (const int factor : most < 1000 ? std::vector{1, 2, 5} : std::vector{1, 3})
                    ticker->addTick(double(power * factor), compactText(double(power * factor)));
            xAxis->setTicker(ticker);
            xAxis->setRange(least / 1.1, most * 1.1);
        } else {
            xAxis->setTicker(textTicker(groupedText, true));
            xAxis->setRange(least - 0.4, most + 0.4);
        }
        xAxis->setLabel(data.countName);
        yAxis->setLabel(data.errorName);
        yAxis->setTicker(textTicker([shares = data.errorsAreShares](double error) {
            return shares ? roundedText(100 * error) + '%' : compactText(error);
        }));
        yAxis->ticker()->setTickCount(3);
        yAxis->rescale();
        yAxis->scaleRange(1.1);
    }

    int nearest(int x) const {
        const auto distance = [&](double count) { return std::abs(xAxis->coordToPixel(count) - x); };
        return int(std::ranges::min_element(data.counts, {}, distance) - data.counts.begin());
    }

    ErrorPlot& owner_;
    QCPItemStraightLine* inForce_ = new QCPItemStraightLine(this);
    QCPItemStraightLine* pointer_ = new QCPItemStraightLine(this);
    int current_ = -1;
    int pressX_ = 0;
    bool pressed_ = false;
    bool dragged_ = false;
};

ErrorPlot::ErrorPlot(const QString& objectName, const QString& title) : canvas_(new Canvas(*this, objectName, title)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(canvas_);
}

void ErrorPlot::setData(Data data) {
    canvas_->data = std::move(data);
    canvas_->fill();
}

void ErrorPlot::setMarkers(int inForce, int pointedAt) {
    canvas_->place(inForce, pointedAt);
}

QPoint ErrorPlot::positionOf(int index) const {
    return {int(std::round(canvas_->xAxis->coordToPixel(canvas_->data.counts[index]))),
            canvas_->axisRect()->center().y()};
}

} // namespace espalier
