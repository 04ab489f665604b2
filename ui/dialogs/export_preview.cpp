#include "ui/dialogs/export_preview.h"

#include "ui/document/jobs.h"
#include "ui/pictures/picture_export.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>

namespace espalier {

ExportPreview::ExportPreview()
    : jobs_(new Jobs(this)), text_(new QPlainTextEdit), pager_(new QWidget),
      previous_(makeButton(tr("Previous"), "exportPrevious", "link")),
      next_(makeButton(tr("Next"), "exportNext", "link")), place_(makeLabel({}, "muted")) {
    setNames(this, "exportPreview", tr("Preview"));
    setMinimumSize(400, 300);
    setNames(text_, "exportText", tr("The start of the file"));
    text_->setReadOnly(true);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(font().pixelSize() > 0 ? font().pixelSize() - 1 : 12);
    text_->setFont(fixed);
    place_->setObjectName("exportPlace");
    auto* row = new QHBoxLayout(pager_);
    row->setContentsMargins(0, 0, 0, 6);
    for (QWidget* part : std::initializer_list<QWidget*>{previous_, place_, next_})
        row->addWidget(part);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(text_);
    column->addWidget(pager_, 0, Qt::AlignHCenter | Qt::AlignBottom);
    connect(previous_, &QPushButton::clicked, this, [this] { turnTo(sheet_ - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { turnTo(sheet_ + 1); });
    connect(jobs_, &Jobs::failed, this, &ExportPreview::showText);
    showNothing();
}

void ExportPreview::showNothing() {
    jobs_->cancelAll();
    picture_.reset();
    image_ = {};
    text_->hide();
    pager_->hide();
    update();
}

void ExportPreview::showText(const QString& text) {
    showNothing();
    text_->setPlainText(text);
    text_->show();
}

void ExportPreview::showPicture(std::shared_ptr<const Picture> picture) {
    picture_ = std::move(picture);
    text_->hide();
    pager_->setVisible(picture_->sheets.size() > 1);
    turnTo(sheet_);
}

QRectF ExportPreview::sheetArea() const {
    return QRectF(rect()).adjusted(16, 16, -16, pager_->isHidden() ? -16 : -pager_->sizeHint().height() - 8);
}

void ExportPreview::turnTo(int sheet) {
    const int count = int(picture_->sheets.size());
    sheet_ = std::clamp(sheet, 0, count - 1);
    place_->setText(tr("Page %1 of %2").arg(sheet_ + 1).arg(count));
    previous_->setEnabled(sheet_ > 0);
    next_->setEnabled(sheet_ + 1 < count);
    const QSizeF points = picture_->sheets[sheet_].points;
    const double pixelsPerPoint =
        std::min(points.scaled(sheetArea().size(), Qt::KeepAspectRatio).width() / points.width(), 1.8);
    jobs_->run(
        "sheet",
        [picture = picture_, sheet = sheet_, pixelsPerPoint, ratio = devicePixelRatioF()](const Watch&) {
            QImage image = sheetImage(*picture, sheet, 72 * pixelsPerPoint * ratio);
            image.setDevicePixelRatio(ratio);
            return image;
        },
        [this](QImage image) {
            image_ = std::move(image);
            update();
        });
}

void ExportPreview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme& theme = Theme::current();
    PainterCanvas canvas(painter);
    canvas.box(rect(), 6, mixed(theme.canvas, theme.line, 0.6), {});
    if (image_.isNull())
        return;
    QRect sheet(QPoint(), image_.deviceIndependentSize().toSize());
    sheet.moveCenter(sheetArea().center().toPoint());
    painter.fillRect(sheet.adjusted(-1, -1, 1, 2), mixed(theme.line, theme.outline, 0.5));
    painter.drawImage(sheet.topLeft(), image_);
}

void ExportPreview::resizeEvent(QResizeEvent* /*event*/) {
    if (picture_)
        turnTo(sheet_);
}

} // namespace espalier
