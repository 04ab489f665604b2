#include "core/assess/importance.h"

#include "core/base/parallel.h"
#include "core/tree/routing.h"

namespace espalier {

std::vector<double> importance(const Model& model) {
    std::vector<double> sums(model.schema->attributes.size());
    for (const Tree& tree : model.trees) {
        for (const Outline::Entry& entry : Outline(tree)) {
            const Split* split = entry.node->split.get();
            if (!split)
                continue;
            const double earned = split->improvement / double(model.trees.size());
            sums[split->test.attribute] += earned;
            for (const Surrogate& surrogate : split->surrogates)
                sums[surrogate.test.attribute] += surrogate.adjusted * earned;
        }
    }
    return sums;
}

std::vector<bool> firstTests(const Outline& outline, const Schema& schema) {
    std::vector<bool> first(outline.size());
    std::vector<int> coveredUntil(schema.attributes.size());
    for (int index = 0; index < outline.size(); ++index) {
        const Split* split = outline.node(index).split.get();
        first[index] = split && index >= coveredUntil[split->test.attribute];
        if (first[index])
            coveredUntil[split->test.attribute] = outline[index].end;
    }
    return first;
}

std::vector<double> attributeUsage(const Model& model, const Sample& sample) {
    constexpr size_t BlockSize = 65536;
    const Rows& rows = *sample.rows;
    const size_t attributeCount = model.schema->attributes.size();
    const std::vector<Outline> outlines(model.trees.begin(), model.trees.end());
    std::vector<std::vector<bool>> first(outlines.size());
    std::ranges::transform(outlines, first.begin(),
                           [&](const Outline& each) { return firstTests(each, *model.schema); });

    std::vector<std::vector<double>> sums(rows.size() / BlockSize + 1, std::vector<double>(attributeCount));
    parallelBlocks(rows.size(), BlockSize, [&](size_t begin, size_t end) {
        const RowId firstRow = rows.ids[begin];
        std::vector<std::vector<bool>> met(attributeCount);
        for (size_t tree = 0; tree < outlines.size(); ++tree) {
            const auto visit = [&](int index, const Rows& here) {
                if (first[tree][index]) {
                    std::vector<bool>& flags = met[outlines[tree].node(index).split->test.attribute];
                    flags.resize(rows.ids[end - 1] - firstRow + 1);
                    for (const RowId row : here.ids)
                        flags[row - firstRow] = true;
                }
                return true;
            };
            descend(outlines[tree], *sample.data, Rows{{rows.ids.begin() + begin, rows.ids.begin() + end}},
                    Purpose::Predicting, visit);
        }
        for (size_t attribute = 0; attribute < attributeCount; ++attribute) {
            const auto codes = sample.data->attributes[attribute]->codes();
            for (size_t i = begin; i < end && !met[attribute].empty(); ++i)
                if (met[attribute][rows.ids[i] - firstRow] && codes[rows.ids[i]] != MissingCode)
                    sums[begin / BlockSize][attribute] += rows.weight(i);
        }
    });
    std::vector<double> usage(attributeCount);
    for (const std::vector<double>& block : sums)
        std::ranges::transform(usage, block, usage.begin(), std::plus());
    for (const double total = rows.totalWeight(); double& share : usage)
        share /= total;
    return usage;
}

std::optional<double> meanCost(std::span<const double> usage, const Guidance& guidance) {
    if (!guidance.has(Rule::Kind::Cost))
        return std::nullopt;
    double cost = 0;
    for (int attribute = 0; attribute < int(usage.size()); ++attribute) {
        const Rule* rule = guidance.ruleOn(attribute, Rule::Kind::Cost);
        cost += usage[attribute] * (rule ? rule->amount : 1);
    }
    return cost;
}

std::vector<int> byDescending(std::span<const double> figures) {
    std::vector<int> order;
    for (int attribute = 0; attribute < int(figures.size()); ++attribute)
        if (figures[attribute] > 0)
            order.push_back(attribute);
    std::ranges::sort(order, {}, [&](int attribute) { return std::pair(-figures[attribute], attribute); });
    return order;
}

} // namespace espalier
