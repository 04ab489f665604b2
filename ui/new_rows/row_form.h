#pragma once

#include "core/assess/follow.h"

#include <QScrollArea>

namespace espalier {

// An editor for each of some attributes of one row. An empty one means that the value is unknown.
class RowForm : public QScrollArea {
public:
    RowForm();

    // Keeps the editors, and with them the focus, if they are for the same attributes.
    void setAttributes(const SchemaPtr& schema, const std::vector<int>& attributes);
    void setValues(const RowValues& values);

    // The user has changed a value. `problem` is set, and the value unknown, if the text fits no value.
    std::function<void(int attribute, double value, const QString& problem)> edited;

private:
    QWidget* editorFor(int attribute);

    SchemaPtr schema_;
    std::vector<int> attributes_;
    std::vector<QWidget*> editors_;
};

} // namespace espalier
