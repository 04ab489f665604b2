#pragma once

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/export/formats.h"

#include <cmath>

namespace espalier::testing {

inline Dataset madeUpRows(const SchemaPtr& schema) {
    Dataset data{schema, 20};
    Random random(1);
    for (const Field& field : schema->attributes) {
        Buffer<Code> codes(data.rowCount, MissingCode);
        std::vector<double> numbers(data.rowCount, NotANumber);
        for (size_t row = 1; row < data.rowCount; ++row) {
            codes[row] = random.below(uint32_t(field.levels.size()) + 1);
            numbers[row] = std::pow(10, 4 * random.uniform());
        }
        data.attributes.push_back(field.hasLevels() ? Column::fromLevels(field, std::move(codes))
                                                    : Column::fromNumbers(field, std::move(numbers)));
    }
    return data;
}

// Does all that can be done with a project without its table: predicts made-up rows, exports it and saves it again.
// Whatever opens must get through this; it throws std::logic_error if not. Inline, so that a fuzzer can use it too.
inline void exercise(const Project& project) {
    const Model& model = project.work.model;
    const Dataset data = madeUpRows(model.schema);
    const Predictions predictions = predict(model, data, Rows::all(data.rowCount).ids);
    if (!std::ranges::all_of(predictions.labels, [&](int k) { return k >= 0 && k < predictions.classCount; }) ||
        !std::ranges::all_of(predictions.probabilities, [](double share) { return share >= 0 && share < 1.001; }))
        throw std::logic_error("an unsound prediction");
    for (const ExportFormat& format : modelFormats()) {
        try {
            format.contents(project, {});
        } catch (const Error& refusal) {
            if (format.extension != u"sql" && format.extension != u"pmml")
                throw std::logic_error(refusal.what());
        }
    }
    try {
        parseProject(projectBytes(project, "again.espalier"), "again.espalier");
    } catch (const Error& refusal) {
        throw std::logic_error(refusal.what());
    }
}

} // namespace espalier::testing
