#include "ui/theme/theme.h"

#include <QFontDatabase>
#include <QGuiApplication>
#include <QImage>
#include <QPainter>
#include <QPalette>

#include <algorithm>
#include <array>

namespace espalier {
namespace {

constexpr std::array<QRgb, ClassColorCount> ClassColors{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                                        0x56B4E9, 0xD55E00, 0xF0E442};

} // namespace

const Theme& Theme::light() {
    static const Theme theme{false,    0xF5F6F8, 0xFFFFFF, 0xDDE1E7, 0x98A2B3, 0x1D2433,
                             0x5F6B80, 0x2B7849, 0xFFFFFF, 0xE6F2EA, 0xB42318};
    return theme;
}

const Theme& Theme::night() {
    static const Theme theme{true,     0x171A1F, 0x21252C, 0x383E49, 0x6B7688, 0xE8EBF0,
                             0xA0AABA, 0x66C58C, 0x10231A, 0x243A2E, 0xFF8A80};
    return theme;
}

const Theme& Theme::current() {
    return QGuiApplication::palette().window().color().lightness() < 128 ? night() : light();
}

QColor classColor(int label) {
    return ClassColors[label % ClassColors.size()];
}

QBrush classBrush(int label) {
    const int round = label / ClassColorCount;
    if (round == 0)
        return classColor(label);
    constexpr std::array Patterns{Qt::BDiagPattern, Qt::VerPattern, Qt::FDiagPattern, Qt::HorPattern, Qt::CrossPattern};
    QImage tile(8, 8, QImage::Format_RGB32);
    tile.fill(classColor(label));
    QPainter(&tile).fillRect(tile.rect(), QBrush(Qt::white, Patterns[(round - 1) % Patterns.size()]));
    return tile;
}

QColor sequentialColor(double position) {
    const QColor low(0xC6DFF0);
    const QColor high(0x08458A);
    const auto mix = [share = float(std::clamp(position, 0.0, 1.0))](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(low.redF(), high.redF()), mix(low.greenF(), high.greenF()),
                            mix(low.blueF(), high.blueF()));
}

QFont appFont(int pixelSize, bool bold) {
    [[maybe_unused]] static const int regular = QFontDatabase::addApplicationFont(":/fonts/Inter-Regular.otf");
    [[maybe_unused]] static const int semiBold = QFontDatabase::addApplicationFont(":/fonts/Inter-SemiBold.otf");
    QFont font(QStringLiteral("Inter"));
    font.setPixelSize(pixelSize);
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

} // namespace espalier
