#pragma once

#include "core/grow/guidance.h"
#include "core/tree/model.h"

// What each attribute does for a model. Each list has one entry per attribute of the schema.
namespace espalier {

// The improvements of the attribute's tests, and of the tests that it stands in for times its adjusted agreement.
// Raw sums; for a committee their mean over the trees.
std::vector<double> importance(const Model& model);

// C5.0's attribute usage: the share of the rows that meet a test of the attribute and have a value for it.
std::vector<double> attributeUsage(const Model& model, const Sample& sample);

// What measuring costs for a mean row: each attribute is paid once, and costs 1 unless a rule says otherwise.
// Absent if no rule gives a cost.
std::optional<double> meanCost(std::span<const double> usage, const Guidance& guidance);

// The attributes whose figure is above 0, the greatest first.
std::vector<int> byDescending(std::span<const double> figures);

// Whether each node of the outline is the first on its path to test its attribute.
std::vector<bool> firstTests(const Outline& outline, const Schema& schema);

} // namespace espalier
