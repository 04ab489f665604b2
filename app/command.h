#pragma once

#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

namespace espalier {

// An option ("--target", "-o,--output") or, if its name has no dash, a word in a fixed place ("TABLE").
struct Option {
    enum class Use { Optional, Required, Repeated };
    QString name;
    QString value; // what the help calls its value; empty for a flag or a word
    QString help;
    Use use = Use::Optional;
    QString group; // a heading in the help

    // What Arguments knows it by: the last of its names.
    QString key() const { return name.section(',', -1); }
};
using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);
Options inGroup(const QString& group, Options options);

// What the caller gave.
class Arguments {
public:
    void add(const QString& key, const QString& value) { given_.emplace_back(key, value); }

    bool has(const QString& key) const { return !values(key).isEmpty(); }
    QString value(const QString& key, const QString& otherwise = {}) const { return values(key).value(0, otherwise); }
    QStringList values(const QString& key) const;
    // A value of the wrong kind is a UsageError that names the option.
    std::optional<double> number(const QString& key) const;
    std::optional<int> integer(const QString& key, int least, int most = INT32_MAX) const;
    // The index of the value among the choices; 0 if the option was not given.
    int choice(const QString& key, const QStringList& choices) const;
    // A UsageError if any of these options was given: "--target " followed by the reason.
    void refuse(const Options& options, const QString& reason) const;

private:
    std::vector<std::pair<QString, QString>> given_;
};

// A command fails by throwing: a UsageError gives exit status 2, anything else 1.
struct Command {
    QString name;
    QString summary;
    Options options;
    std::function<void(const Arguments&)> run;
    // Whether this call measures or paints text. It still needs no display.
    std::function<bool(const Arguments&)> needsFonts;
};

Option jsonOption();

// Each is in the file of its name.
Command inspectCommand();
Command rankCommand();
Command growCommand();
Command pruneCommand();
Command showCommand();
Command predictCommand();
Command evaluateCommand();
Command updateCommand();
Command driftCommand();
Command exportCommand();

} // namespace espalier
