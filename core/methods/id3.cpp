// ID3 is the general algorithm, but for giving a branch to every level of the training set.
#include "core/methods/methods.h"

namespace espalier {
namespace {

class Id3 : public Method {
public:
    Id3(const Sample& training, const Settings& settings) : Method(training, settings) {
        for (const ColumnPtr& column : training.data->attributes)
            levels_.push_back(column->field().hasLevels() ? codesInTraining(*column) : std::vector<bool>());
    }

    std::shared_ptr<Method> forFold(const Sample& training) const override { return makeId3(training, settings_); }

    void completeTest(const TestSearch& search, Candidate& candidate) const override {
        const Test& test = *candidate.test;
        const std::vector<bool>& inTraining = levels_[test.attribute];
        for (size_t level = 0; test.kind == TestKind::Identity && level < inTraining.size(); ++level) {
            if (!inTraining[level] || test.branchOf[level] != NoBranch)
                continue;
            if (Candidate whole = branchPerLevel(search, test.attribute, inTraining); whole.test)
                candidate = std::move(whole);
            return;
        }
    }

private:
    std::vector<std::vector<bool>> levels_;
};

} // namespace

std::shared_ptr<Method> makeId3(const Sample& training, const Settings& settings) {
    return std::make_shared<Id3>(training, settings);
}

} // namespace espalier
