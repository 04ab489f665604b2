#include "app/terminal.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <unistd.h>

namespace espalier {
namespace {

constexpr int QuietMilliseconds = 300;
constexpr int RedrawMilliseconds = 100;

// One line of standard error that is written over, and wiped before anything else is printed.
class ProgressLine {
public:
    static ProgressLine& instance() {
        static ProgressLine line;
        return line;
    }

    void show(const QString& stage, double fraction) {
        const std::scoped_lock lock(mutex_);
        if (clock_.elapsed() < nextDraw_)
            return;
        nextDraw_ = clock_.elapsed() + RedrawMilliseconds;
        std::fputs(("\r" + printable(stage) + "… " + percentText(fraction) + "\x1b[K").toUtf8().constData(), stderr);
        shown_ = true;
    }

    void wipe() {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(shown_, false))
            std::fputs("\r\x1b[K", stderr);
    }

private:
    ProgressLine() { clock_.start(); }

    std::mutex mutex_;
    QElapsedTimer clock_;
    qint64 nextDraw_ = QuietMilliseconds;
    bool shown_ = false;
};

void checkWritten(bool written) {
    if (!written)
        throw Error(tr("Standard output cannot be written: %1.").arg(qt_error_string(errno)));
}

void printAside(const QString& heading, const QString& message) {
    ProgressLine::instance().wipe();
    std::fputs((heading + printable(message) + '\n').toUtf8().constData(), stderr);
}

// How many columns a terminal gives the text.
qsizetype shownWidth(const QString& text) {
    // Nearly all text is Latin, or the signs and lines that we draw with.
    if (std::ranges::all_of(
            text, [](QChar c) { return c.unicode() < 0x300 || (c >= u'‐' && c <= u'⁞') || (c >= u'←' && c <= u'╿'); }))
        return text.size();
    qsizetype width = 0;
    for (const char32_t letter : text.toUcs4()) {
        const QChar::Script script = QChar::script(letter);
        if (!QChar::isMark(letter))
            width += script == QChar::Script_Han || script == QChar::Script_Hiragana ||
                             script == QChar::Script_Katakana || script == QChar::Script_Hangul
                         ? 2
                         : 1;
    }
    return width;
}

} // namespace

void printBytes(QByteArrayView bytes) {
    ProgressLine::instance().wipe();
    checkWritten(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, stdout) == 1);
}

void print(const QString& text) {
    printBytes(text.toUtf8());
}

void printJson(const QJsonObject& json) {
    printBytes(QJsonDocument(json).toJson(QJsonDocument::Compact).append('\n'));
}

void flushOutput() {
    ProgressLine::instance().wipe();
    checkWritten(std::fflush(stdout) == 0);
}

void printNotes(const QStringList& notes) {
    for (const QString& note : notes)
        printAside(tr("Note: "), note);
}

void printError(const QString& message) {
    printAside(QStringLiteral("espalier: "), message);
}

Watch terminalWatch() {
    if (isatty(fileno(stderr)) == 0)
        return {};
    ProgressLine& line = ProgressLine::instance();
    return {{}, [&line](const QString& stage, double fraction) { line.show(stage, fraction); }};
}

QString printable(const QString& text) {
    constexpr char16_t ControlPictures = 0x2400;
    QString shown = text;
    for (qsizetype i = 0; i < text.size(); ++i)
        if (text[i].category() == QChar::Other_Control)
            shown[i] = text[i] < u' ' ? QChar(ControlPictures + text[i].unicode()) : QChar(QChar::ReplacementCharacter);
    return shown;
}

QString columnsText(const std::vector<QStringList>& lines, const QString& alignment, const QString& indent) {
    // One very long cell pushes its own line out, not everyone's.
    constexpr qsizetype WidestColumn = 72;
    std::vector<qsizetype> widths(alignment.size());
    for (const QStringList& cells : lines)
        for (qsizetype i = 0; i < cells.size(); ++i)
            widths.at(i) = std::max(widths.at(i), std::min(shownWidth(cells[i]), WidestColumn));
    QString text;
    for (const QStringList& cells : lines) {
        text += indent;
        for (qsizetype i = 0; i < cells.size(); ++i) {
            if (widths[i] == 0)
                continue;
            const QString cell = printable(cells[i]);
            const qsizetype padding = std::max<qsizetype>(widths[i] - shownWidth(cell), 0);
            const qsizetype before = alignment[i] == 'r' ? padding : 0;
            text.resize(text.size() + before, ' ');
            text += cell;
            text.resize(text.size() + padding - before + 2, ' ');
        }
        while (text.endsWith(' '))
            text.chop(1);
        text += '\n';
    }
    return text;
}

} // namespace espalier
