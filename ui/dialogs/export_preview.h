#pragma once

#include "ui/pictures/picture.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace espalier {

class Jobs;

// What an export will hold: a picture's sheets, to leaf through, or the start of a text.
class ExportPreview : public QWidget {
    Q_OBJECT

public:
    ExportPreview();

    void showPicture(std::shared_ptr<const Picture> picture);
    void showText(const QString& text);
    void showNothing();
    // Null until the present sheet has been drawn.
    const QImage& image() const { return image_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QRectF sheetArea() const;
    void turnTo(int sheet);

    Jobs* jobs_;
    QPlainTextEdit* text_;
    QWidget* pager_;
    QPushButton* previous_;
    QPushButton* next_;
    QLabel* place_;
    std::shared_ptr<const Picture> picture_;
    int sheet_ = 0;
    QImage image_;
};

} // namespace espalier
