#pragma once

#include "core/explain/formula.h"

namespace espalier {

// One part of a worked answer. Only `formula` has marks in it; the rest is plain text.
struct Passage {
    enum class Kind { Title, Heading, Sentence, Table, Equation, Result, AnswerLine };
    Kind kind = Kind::Sentence;
    QString text; // for an equation, what it works out
    QString formula;
    std::vector<QStringList> rows; // the first holds the titles, and each starts with its name
};

// Arithmetic as it would stand on a blackboard, for the window, the terminal and paper alike.
struct Explanation {
    std::vector<Passage> passages;
    double result = 0; // what the last equation comes to, unrounded

    void heading(const QString& text) { passages.push_back({Passage::Kind::Heading, text}); }
    void say(const QString& text) { passages.push_back({Passage::Kind::Sentence, text}); }
    void table(std::vector<QStringList> rows) { passages.push_back({Passage::Kind::Table, {}, {}, std::move(rows)}); }
    void show(const QString& label, const QString& formula) {
        passages.push_back({Passage::Kind::Equation, label, formula});
    }
    // Shows "formula = value", and returns the value.
    double work(const QString& label, const QString& formula, double value);
    // Marks the last equation as what the others led up to.
    void underline() { passages.back().kind = Passage::Kind::Result; }
    void append(const Explanation& more);
};

QString explanationText(const Explanation& explanation);

} // namespace espalier
