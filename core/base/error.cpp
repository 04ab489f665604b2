#include "core/base/error.h"

#include <QStringList>

#include <algorithm>
#include <numeric>
#include <vector>

namespace espalier {
namespace {

int editDistance(const QString& a, const QString& b) {
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : a) {
        int diagonal = row[0]++;
        for (int j = 0; j < b.size(); ++j) {
            const int replaced = diagonal + (letter == b[j] ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
        }
    }
    return row.back();
}

} // namespace

QString didYouMean(const QString& typed, const QStringList& choices) {
    const QString wanted = typed.toCaseFolded();
    int least = std::clamp(int(wanted.size()) / 2, 1, 3) + 1;
    QString closest;
    for (const QString& choice : choices) {
        if (std::abs(choice.size() - wanted.size()) >= least)
            continue;
        if (const int distance = editDistance(wanted, choice.toCaseFolded()); distance < least) {
            least = distance;
            closest = choice;
        }
    }
    return closest.isNull() ? QString() : ' ' + tr("Did you mean “%1”?").arg(closest);
}

} // namespace espalier
