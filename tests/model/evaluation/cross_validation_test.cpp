#include "model/evaluation/cross_validation.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "engine/parallel.hpp"
#include "model/dataset/sampling.hpp"
#include "model/usage_error.hpp"
#include "tests/support/memorizer.hpp"
#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

// `unique` unrelated windows with alternating labels, then copies of the first `copies`.
Dataset with_copies(std::uint32_t unique, std::uint32_t copies) {
  Random random(1);
  Dataset data;
  for (std::uint32_t row = 0; row < unique + copies; ++row) {
    data.windows.try_append(row < unique ? random_letters(random, 41, kBaseLetters)
                                         : data.windows.letters(row - unique));
    data.labels.push_back(row % 2);
  }
  return data;
}

struct Validation {
  Tests tests;
  Evaluation evaluation;
};

Validation run(const Learner& learner, const Dataset& data, const FoldOptions& options,
               const Sketch& inherited = {}) {
  const FoldPlan plan(data, options);
  const std::vector<FoldResult> results = run_folds(learner, data, plan, quiet_cpu());
  const Tests tests = pool_folds(data, plan, results, inherited);
  return {tests, evaluate_folds(data, plan, results, tests)};
}

}  // namespace

TEST_CASE("grouped folds give a memorizer nothing, and the audit sees through other folds") {
  const Dataset data = with_copies(200, 100);
  const Memorizer learner(data);
  const Evaluation grouped = run(learner, data, {}).evaluation;
  CHECK(grouped.all.metrics.sensitivity == 0);
  CHECK(grouped.audit.duplicates == 100);
  CHECK(grouped.audit.in_training_folds == 0);
  CHECK_FALSE(grouped.unseen);

  for (const SplitKind split : {SplitKind::kRandom, SplitKind::kOrdered}) {
    const Validation leaky = run(learner, data, {.split = split});
    CHECK(leaky.evaluation.all.metrics.sensitivity > 0.4);
    CHECK(leaky.evaluation.unseen.value_or(Assessment{}).metrics.sensitivity == 0);
    int mistakes = 0;
    for (std::size_t row = 0; row < data.size(); ++row)
      mistakes += (leaky.tests.scored.scores[row] == data.labels[row]) != (leaky.tests.leaks[row] != 0);
    CHECK(mistakes == 0);
  }
}

TEST_CASE("the jackknife leaves out a group, or a window if the split is not grouped") {
  const Dataset data = with_copies(20, 6);
  const Memorizer learner(data);
  CHECK(run(learner, data, {.folds = kLeaveOneOut}).evaluation.folds.size() == 20);
  const Evaluation plain =
      run(learner, data, {.folds = kLeaveOneOut, .split = SplitKind::kRandom}).evaluation;
  CHECK(plain.folds.size() == 26);
  CHECK(plain.audit.in_training_folds == 12);
  CHECK_FALSE(fold_spread(plain, kMetricFields[3]));
}

TEST_CASE("repeats shuffle anew, each fit has its own seed, and threads change nothing") {
  const Dataset data = with_copies(60, 10);
  const Memorizer learner(data);
  set_thread_count(1);
  const Validation one = run(learner, data, {.folds = 3, .repeats = 3});
  set_thread_count(2);
  const Validation two = run(learner, data, {.folds = 3, .repeats = 3});
  set_thread_count(0);
  CHECK(one.tests.scored.scores == two.tests.scored.scores);
  CHECK(one.evaluation.all.metrics.n == 210);
  CHECK(std::set(one.tests.scored.scores.begin(), one.tests.scored.scores.end()).size() == 9);
  CHECK_FALSE(std::ranges::equal(Rows(one.tests.folds).first(70), Rows(one.tests.folds).last(70)));
  CHECK(one.tests.scored.confidences[137] == 1 - one.tests.scored.scores[137]);
}

TEST_CASE("the audit counts windows in both classes, and those that pre-training saw") {
  Dataset data = with_copies(40, 4);
  data.labels[41] ^= 1;
  const Memorizer learner(data);
  const Sketch pretrained(data.windows.select(std::vector{0U, 10U}));
  const Audit audit = run(learner, data, {}, pretrained).evaluation.audit;
  CHECK(audit.duplicates == 4);
  CHECK(audit.in_both_classes == 1);
  CHECK(audit.seen_by_model == 3);
  CHECK_FALSE(run(learner, data, {}, Sketch::unknown()).evaluation.audit.history_known);
}

TEST_CASE("a plan's fingerprint follows the windows, the labels and the folds") {
  Dataset data = with_copies(40, 0);
  const FoldOptions ordered{.split = SplitKind::kOrdered};
  std::set<std::string> prints{FoldPlan(data, {}).fingerprint(), FoldPlan(data, {}).fingerprint(),
                               FoldPlan(data, {.seed = 9}).fingerprint(),
                               FoldPlan(data, ordered).fingerprint(),
                               FoldPlan(with_copies(38, 2), ordered).fingerprint()};
  std::swap(data.labels[0], data.labels[1]);
  prints.insert(FoldPlan(data, ordered).fingerprint());
  CHECK(prints.size() == 5);
}

TEST_CASE("folds that cannot work are refused") {
  CHECK_THROWS_WITH(FoldPlan(with_copies(4, 4), {}),
                    doctest::Contains("too little data for 5 folds: 4 groups"));
  CHECK_THROWS_AS(FoldPlan(with_copies(20, 0), {.repeats = 50000}), UsageError);
  Dataset data = with_copies(20, 0);
  std::fill(data.labels.begin() + 2, data.labels.end(), 0);
  CHECK_THROWS_WITH(FoldPlan(data, {}), doctest::Contains("no positive window to train on"));
}

TEST_CASE("a ratio thins the training rows of one class and leaves the test folds whole") {
  const Dataset data = with_copies(500, 0);
  for (const auto& [ratio, sizes] : {std::pair{20.0, std::vector{200.0F, 10.0F}}, {0.5, {100.0F, 200.0F}}}) {
    const auto learner = with_ratio(std::make_unique<Memorizer>(data), data, ratio);
    const Evaluation evaluation = run(*learner, data, {}).evaluation;
    CHECK(evaluation.epoch_losses[0] == sizes);
    CHECK(evaluation.all.metrics.positives == 250);
  }
}

TEST_CASE("excluding a file removes its copies on either strand") {
  Dataset data = with_copies(10, 1);
  const std::string survivor = data.windows.letters(1);
  const std::string shifted = reverse_complement(data.windows.letters(3).substr(21) + std::string(21, 'C'));
  const TempDir folder;
  const std::vector paths{folder.write("test.txt", data.windows.letters(0) + "\n" + shifted + "\n")};
  CHECK(exclude_overlaps(data, paths) == 3);
  CHECK(data.windows.letters(0) == survivor);
  CHECK(data.labels == std::vector<std::uint8_t>{1, 0, 0, 1, 0, 1, 0, 1});
}

}  // namespace sixma
