#include "model/evaluation/cross_validation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/training/checkpoint.hpp"
#include "model/training/fits.hpp"

namespace sixma {
namespace {

constexpr std::string_view kNoun = "fold";

TensorFile store_fold(const FoldResult& result) {
  TensorFile file;
  file.set<float>("scores", result.scored.scores);
  file.set_text("confidence_names", fmt::to_string(fmt::join(result.scored.confidence_names, ",")));
  file.set<float>("confidences", result.scored.confidences);
  file.set<float>("confidence_weights", result.scored.confidence_weights);
  file.set<float>("epoch_losses", result.epoch_losses);
  return file;
}

FoldResult load_fold(const TensorFile& file, std::size_t windows) {
  Scored scored{file.get<float>("scores", {windows}), split_text(file.text("confidence_names"), ',')};
  scored.confidences = file.get<float>("confidences", {windows * scored.confidence_names.size()});
  if (!file.get<float>("confidence_weights").empty())
    scored.confidence_weights = file.get<float>("confidence_weights", {scored.confidence_names.size()});
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  if (!std::ranges::all_of(scored.scores, is_share) || !std::ranges::all_of(scored.confidences, is_share))
    throw std::runtime_error("a saved fold has scores outside 0 to 1");
  return {std::move(scored), file.get<float>("epoch_losses")};
}

}  // namespace

std::vector<FoldResult> run_folds(const Learner& learner, const Dataset& data, const FoldPlan& plan,
                                  const Compute& compute, Shard shard) {
  std::vector<FoldResult> results(plan.fits());
  const auto run = [&](std::size_t fit, const Job& job) {
    const Split split = plan.split(fit);
    Fitted fitted = learner.fit(split.train, plan.seed(fit), job);
    const Compute scoring{compute.backend, job.progress, compute.precision, compute.scorer};
    // As a small job: tables would save little beside the fit, and take memory for each fold that is running.
    results[fit] = {score_windows(*fitted.model, scoring, data.windows.select(split.test), 0),
                    std::move(fitted.epoch_losses)};
  };
  const auto store = [&](std::size_t fit) { return store_fold(results[fit]); };
  const auto load = [&](std::size_t fit, const TensorFile& file) {
    results[fit] = load_fold(file, std::ranges::count(plan.fold_of(fit / plan.folds()), fit % plan.folds()));
  };
  const int width = learner.fit_width(plan.split(0).train.size());
  run_fits({kNoun, plan.fits(), learner.fits_in_parallel(), width, shard, run, store, load}, Job(compute));
  return results;
}

std::vector<std::size_t> missing_folds(const FoldPlan& plan, const Checkpoint& checkpoint) {
  std::vector<std::size_t> missing;
  for (std::size_t fit = 0; fit < plan.fits(); ++fit)
    if (!checkpoint.resumed(entry_name(kNoun, fit))) missing.push_back(fit + 1);
  return missing;
}

Tests pool_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results,
                 const Sketch& inherited) {
  const std::vector<std::uint8_t> seen = inherited.seen(data.windows);
  Tests tests{.scored = {.confidence_names = results.front().scored.confidence_names},
              .history_known = inherited.complete()};
  std::vector<float>& weights = tests.scored.confidence_weights;
  weights.resize(results.front().scored.confidence_weights.size());
  for (const FoldResult& result : results) {
    if (result.scored.confidence_names != tests.scored.confidence_names ||
        result.scored.confidence_weights.size() != weights.size())
      throw std::runtime_error("the folds are of different models");
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] += result.scored.confidence_weights[i] / results.size();
  }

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
