#include "core/io/readers/text_chunks.h"

#include <cstring>

namespace espalier::readers {
namespace {

bool isUtf8Text(const QByteArray& bytes) {
    return bytes.isValidUtf8() && !bytes.contains('\0');
}

// In place, and several times quicker than QByteArray::replace.
void unifyLineEnds(QByteArray& bytes) {
    char* out = bytes.data();
    for (std::string_view rest(out, bytes.size()); !rest.empty();) {
        const size_t size = std::min(rest.find('\r'), rest.size());
        std::memmove(out, rest.data(), size);
        out += size;
        rest.remove_prefix(size);
        if (rest.empty())
            break;
        rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
        *out++ = '\n';
    }
    bytes.truncate(out - bytes.constData());
}

} // namespace

TextChunks::TextChunks(QIODevice& device, const Reading& reading)
    : device_(device), encoding_(reading.options.file.encoding) {
    if (const auto marked = QStringConverter::encodingForData(device.peek(4))) {
        encoding_ = QString::fromLatin1(QStringConverter::nameForEncoding(*marked));
        if (marked == QStringConverter::Utf8)
            device.skip(3);
    }
    if (encoding_.isEmpty() || QStringConverter::encodingForName(qPrintable(encoding_)) == QStringConverter::Utf8)
        return;
    decoder_.emplace(qPrintable(encoding_));
    if (!decoder_->isValid())
        throw Error(tr("There is no encoding called %1. Names look like windows-1250, ISO-8859-2 or UTF-16LE.")
                        .arg(cited(encoding_)));
}

void TextChunks::append(QByteArray& chunk, qsizetype size) {
    const qsizetype before = chunk.size();
    chunk.resize(before + size);
    const qint64 got = device_.read(chunk.data() + before, size);
    if (got <= 0)
        throw Error(tr("The file cannot be read: %1.").arg(device_.errorString()));
    chunk.resize(before + got);
    if (!decoder_)
        return;
    const QString text = decoder_->decode(QByteArrayView(chunk).sliced(before));
    if (decoder_->hasError())
        throw EncodingError(tr("The text is not %1. Name another encoding with --encoding.").arg(encoding_));
    chunk.resize(before);
    chunk += text.toUtf8();
}

bool TextChunks::next(QByteArray& chunk, qsizetype size) {
    chunk.resize(0);
    chunk.append(QByteArrayView(rest_));
    rest_.clear();
    while (!device_.atEnd()) {
        append(chunk, std::max(size, chunk.size()));
        if (device_.atEnd())
            break;
        qsizetype end = chunk.lastIndexOf('\n');
        if (end < 0 && chunk.size() > 1)
            end = chunk.lastIndexOf('\r', chunk.size() - 2); // the last one may be half of a pair
        if (end >= 0) {
            rest_ = chunk.sliced(end + 1);
            chunk.resize(end + 1);
            break;
        }
        if (size_t(chunk.size()) > MaxLineBytes)
            throw overLimit(tr("bytes in a line"), MaxLineBytes);
    }
    return !chunk.isEmpty();
}

bool TextChunks::tidy(QByteArray& chunk) {
    if (chunk.contains('\r'))
        unifyLineEnds(chunk);
    if (chunk.endsWith('\x1A')) // how DOS ended a file
        chunk.chop(1);
    return isUtf8Text(chunk);
}

EncodingError TextChunks::notText(const QByteArray& chunk, size_t linesBefore) {
    const QByteArrayList lines = chunk.split('\n');
    const size_t line = linesBefore + 1 + (std::ranges::find_if_not(lines, isUtf8Text) - lines.begin());
    if (lines.value(qsizetype(line - linesBefore - 1)).contains('\0'))
        return EncodingError(tr("There is a zero byte in line %1, so the file is not UTF-8 text. If it is UTF-16, say "
                                "so with --encoding UTF-16LE.")
                                 .arg(line));
    return EncodingError(tr("The text in line %1 is not UTF-8. Name its encoding with --encoding, such as "
                            "windows-1252, windows-1250 or UTF-16LE.")
                             .arg(line));
}

} // namespace espalier::readers
