#include "model/evaluation/cross_validation.hpp"

#include <algorithm>

#include "model/evaluation/fits.hpp"

namespace sixma {

FoldResult run_fold(const Learner& learner, const Dataset& data, const FoldPlan& plan, std::size_t fit,
                    const Compute& compute) {
  const Split split = plan.split(fit);
  Fitted fitted = learner.fit(split.train, plan.seed(fit), compute.progress);
  return {score_windows(*fitted.model, compute, data.windows.select(split.test)),
          std::move(fitted.epoch_losses)};
}

std::vector<FoldResult> run_folds(const Learner& learner, const Dataset& data, const FoldPlan& plan,
                                  const Compute& compute) {
  std::vector<FoldResult> results(plan.fits());
  for_each_fit(plan.fits(), learner.fits_in_parallel(), "fold", compute.progress,
               [&](std::size_t fit, Progress& progress) {
                 results[fit] = run_fold(learner, data, plan, fit,
                                         {compute.backend, progress, compute.precision, compute.scorer});
               });
  return results;
}

Tests pool_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results,
                 const Sketch& inherited) {
  const std::vector<std::uint8_t> seen = inherited.seen(data.windows);
  Tests tests{.scored = {.confidence_names = results.front().scored.confidence_names},
              .history_known = inherited.complete()};
  std::vector<float>& weights = tests.scored.confidence_weights;
  weights.resize(results.front().scored.confidence_weights.size());
  for (const FoldResult& result : results)
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] += result.scored.confidence_weights.at(i) / results.size();

  const std::size_t width = tests.scored.confidence_names.size();
  std::vector<std::size_t> taken(results.size());
  for (std::size_t repeat = 0; repeat < plan.repeats(); ++repeat)
    for (std::size_t row = 0; row < data.size(); ++row) {
      const std::uint32_t fold = plan.fold_of(repeat)[row];
      const std::size_t fit = repeat * plan.folds() + fold;
      const Scored& scored = results[fit].scored;
      const std::size_t place = taken[fit]++;
      tests.scored.scores.push_back(scored.scores.at(place));
      std::copy_n(scored.confidences.begin() + place * width, width,
                  std::back_inserter(tests.scored.confidences));
      tests.leaks.push_back(plan.overlaps_training(repeat)[row] * kInTrainingFolds |
                            seen[row] * kSeenByModel);
      tests.folds.push_back(fold);
    }
  return tests;
}

Assessment assess_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results) {
  const std::vector<float> scores = pool_folds(data, plan, results, {}).scored.scores;
  std::vector<std::uint8_t> labels(scores.size());
  for (std::size_t test = 0; test < labels.size(); ++test) labels[test] = data.labels[test % data.size()];
  return assess(scores, labels, {});
}

Evaluation evaluate_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results,
                          const Tests& tests) {
  Evaluation evaluation = evaluate(data, plan.groups(), tests);
  std::vector<std::vector<std::uint8_t>> labels(results.size());
  for (std::size_t test = 0; test < tests.folds.size(); ++test)
    labels[test / data.size() * plan.folds() + tests.folds[test]].push_back(data.labels[test % data.size()]);
  for (std::size_t fit = 0; fit < results.size(); ++fit) {
    evaluation.folds.push_back(assess(results[fit].scored.scores, labels[fit], {}));
    if (!results[fit].epoch_losses.empty()) evaluation.epoch_losses.push_back(results[fit].epoch_losses);
  }
  return evaluation;
}

}  // namespace sixma
