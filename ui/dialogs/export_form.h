#pragma once

#include "core/export/formats.h"
#include "ui/pictures/picture.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace espalier {

// The export dialog's choices. It shows those that the chosen format has.
class ExportForm : public QWidget {
    Q_OBJECT

public:
    ExportForm(const ExportFormats& formats, Scene shown, Path selected);

    QString extension() const;
    Scene scene() const;
    PictureOptions pictureOptions() const;
    ExportOptions modelOptions() const;
    // The next dialog starts with this format, page, style and resolution.
    void remember() const;

signals:
    void changed();

private:
    // `formats` lists the extensions that have the row.
    void addRow(const QString& label, QWidget* field, const QString& formats);
    QComboBox* addChoice(const char* name, const QString& label, const QStringList& choices, const QString& formats);
    QCheckBox* addFlag(const char* name, const QString& label, const QString& text, bool on, const QString& formats);
    QSpinBox* addNumber(const char* name, const QString& label, int least, int most, const QString& formats);
    QLineEdit* addText(const char* name, const QString& label, const QString& formats);
    void refresh();

    Scene shown_;
    Path selected_;
    QFormLayout* rows_;
    std::vector<QStringList> rowFormats_;
    QComboBox* format_;
    QComboBox* page_;
    QComboBox* direction_;
    QComboBox* style_;
    QComboBox* extent_;
    QComboBox* dialect_;
    QSpinBox* depth_;
    QSpinBox* dpi_;
    QLineEdit* title_;
    QLineEdit* table_;
    QCheckBox* bar_;
    QCheckBox* rowCount_;
    QCheckBox* share_;
    QCheckBox* counts_;
    QCheckBox* legend_;
    QCheckBox* marks_;
    QCheckBox* greyscale_;
};

} // namespace espalier
