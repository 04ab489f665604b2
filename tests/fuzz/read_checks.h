#pragma once

#include "core/io/read_table.h"

#include <QSet>

#include <cmath>
#include <cstdlib>

namespace espalier::fuzzing {

inline void require(bool holds) {
    if (!holds)
        std::abort();
}

inline void checkColumn(const Column& column, size_t rowCount) {
    const QStringList& levels = column.field().levels;
    require(column.rowCount() == rowCount && !column.field().name.isEmpty());
    require(QSet<QString>(levels.begin(), levels.end()).size() == levels.size());
    require(std::ranges::all_of(column.values(), [](double value) { return std::isfinite(value); }));
    require(std::ranges::adjacent_find(column.values(), std::greater_equal()) == column.values().end());
    require(std::ranges::all_of(column.codes(),
                                [&](Code code) { return code == MissingCode || code < column.codeCount(); }));
}

// Any bytes give a sound table or an Error, and so does each answer to the notes.
inline void checkReading(const QByteArray& bytes, const ReadOptions& options, bool followsAnswers = true) {
    try {
        const ReadResult read = readBytes(bytes, options);
        require(read.table.names().removeDuplicates() == 0);
        for (const ColumnPtr& column : read.table.columns)
            checkColumn(*column, read.table.rowCount());
        ReadOptions answered = options;
        for (const ReadNote& note : read.findings)
            if (!note.answers.empty())
                note.answers.front().apply(answered);
        if (followsAnswers && answered != options)
            checkReading(bytes, answered, false);
    } catch (const Error& error) {
        require(!error.message().isEmpty());
    }
}

} // namespace espalier::fuzzing
