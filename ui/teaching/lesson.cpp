#include "ui/teaching/lesson.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace espalier {
namespace {

Recipe withLessonSettings(Recipe recipe, const QJsonObject& json) {
    if (json.contains("method"))
        recipe = Recipe(json["method"].toString());
    const QJsonObject settings = json["set"].toObject();
    for (auto setting = settings.begin(); setting != settings.end(); ++setting)
        recipe = recipe.with(setting.key(), setting.value().toString());
    return recipe;
}

LessonStep readLessonStep(const QJsonObject& json, const Recipe& recipe) {
    const QString tree = json["tree"].toString();
    return {json["text"].toString(),
            {withLessonSettings(recipe, json), json["tree"].toInt(), !tree.isEmpty(), tree == u"pruned"},
            parsePath(json["node"].toString("/")),
            json["attribute"].toString(),
            json["arithmetic"].toString(),
            json["tabs"].toVariant().toStringList(),
            json["view"].toString(),
            json["leaves"].toInt(),
            json["splits"].toInt()};
}

} // namespace

Work LessonTree::build(const Study& study, const Watch& watch) const {
    Work work = Workbench::start(study, recipe, {}, watch);
    for (int split = 0; split < splits; ++split)
        work = Workbench(study, work, watch).step();
    if (grown)
        work = Workbench(study, work, watch).growAll();
    return pruned ? Workbench(study, work, watch).prune() : work;
}

std::vector<Lesson> builtInLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& info : QDir(":/lessons").entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(info.filePath());
        file.open(QIODevice::ReadOnly);
        const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
        Lesson& lesson = lessons.emplace_back(Lesson{info.baseName().section('-', 1), json["title"].toString()});
        lesson.source.table = ":/" + json["table"].toString();
        lesson.source.options.target = json["target"].toString();
        lesson.source.holdout = json["holdout"].toDouble();
        const Recipe recipe = withLessonSettings(Recipe(), json);
        for (const auto& step : json["steps"].toArray())
            lesson.steps.push_back(readLessonStep(step.toObject(), recipe));
    }
    return lessons;
}

} // namespace espalier
