#pragma once

#include "core/export/formats.h"
#include "ui/diagram/scene.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace espalier {

class ExportForm;
class ExportPreview;
class Jobs;

// Offers every export format with a live preview. It closes once a file is written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    // No export replaces one of `inputFiles`; the first of them suggests the file's name.
    ExportDialog(const Work& work, const std::optional<Study>& study, const Scene& shown, const Path& selected,
                 const QStringList& inputFiles, QWidget* parent = nullptr);

    // What the Export button does once it has a name. The format goes by the extension.
    void exportTo(const QString& path);

signals:
    void exported(const QString& path);

private:
    ExportFormats formats() const;
    void refresh();
    void askForFile();
    void copy();
    void print();
    void say(const QString& text, bool isFailure = false);

    Project project_;
    std::optional<Study> study_;
    QStringList inputFiles_;
    Jobs* jobs_;
    ExportForm* form_ = nullptr;
    ExportPreview* preview_;
    QLabel* status_;
    QPushButton* copy_;
    QPushButton* print_;
    QPushButton* export_;
};

} // namespace espalier
