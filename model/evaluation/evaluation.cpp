#include "model/evaluation/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/phase.hpp"
#include "model/dataset/rows.hpp"
#include "model/leaks/copies.hpp"
#include "model/leaks/overlaps.hpp"

namespace sixma {
namespace {

Audit audit_copies(const Dataset& data, std::span<const std::uint32_t> groups) {
  std::vector<std::uint32_t> group_sizes(data.size());
  for (const std::uint32_t group : groups) ++group_sizes[group];
  std::vector<std::uint32_t> rows = all_rows(data.size());
  std::erase_if(rows, [&](std::uint32_t row) { return group_sizes[groups[row]] == 1; });
  const Copies copies = count_copies(data, std::move(rows));
  return {.duplicates = copies.duplicates, .in_both_classes = copies.in_both_classes};
}

// Of values[first], values[first + stride] and so on.
Distribution distribute(std::string name, std::span<const float> values, std::size_t first,
                        std::size_t stride, std::span<const std::uint8_t> labels) {
  Distribution distribution{.name = std::move(name)};
  std::array<double, 2> totals{};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const int bin = static_cast<int>(std::ceil(values[first + i * stride] * Distribution::kBins)) - 1;
    ++distribution.shares[labels[i]][std::clamp(bin, 0, Distribution::kBins - 1)];
    distribution.means[labels[i]] += values[first + i * stride];
    ++totals[labels[i]];
  }
  for (const int label : {0, 1}) {
    const double total = std::max(totals[label], 1.0);
    distribution.means[label] /= total;
    for (double& share : distribution.shares[label]) share /= total;
  }
  return distribution;
}

template <typename Value>
std::vector<Value> repeat_to(std::size_t size, std::span<const Value> values) {
  std::vector<Value> repeated;
  while (repeated.size() < size) repeated.insert(repeated.end(), values.begin(), values.end());
  return repeated;
}

}  // namespace

Scored score_windows(const Model& model, const Compute& compute, const Windows& windows,
                     std::optional<std::size_t> job_windows) {
  const Phase phase(compute.backend, "score");
  const std::unique_ptr<Predictor> predictor = model.predictor(compute, job_windows.value_or(windows.size()));
  Scored scored{.scores = std::vector<float>(windows.size()),
                .confidence_names = predictor->confidence_names(),
                .confidence_weights = model.confidence_weights()};
  scored.confidences.resize(windows.size() * scored.confidence_names.size());
  predictor->score_into(windows.span(), scored.scores, scored.confidences);
  return scored;
}

Tests test_model(const Model& model, const Sketch& sketch, const Compute& compute, const Windows& windows) {
  Tests tests{.scored = score_windows(model, compute, windows),
              .leaks = sketch.seen(windows),
              .history_known = sketch.complete()};
  for (std::uint8_t& leak : tests.leaks) leak *= kSeenByModel;
  return tests;
}

Assessment assess(std::span<const float> scores, std::span<const std::uint8_t> labels,
                  std::span<const std::uint32_t> groups) {
  const Ranking ranking = rank_scores(scores, labels);
  return {.metrics = measure(ranking),
          .intervals = confidence_intervals(ranking, scores, labels, groups),
          .roc = roc_curve(ranking),
          .precision_recall = precision_recall_curve(ranking)};
}

std::array<double, 3> Distribution::thirds(int label) const {
  std::array<double, 3> sums{};
  for (int bin = 0; bin < kBins; ++bin) sums[3 * bin / kBins] += shares[label][bin];
  return sums;
}

Evaluation evaluate(const Dataset& data, const Tests& tests) {
  return evaluate(data, Overlaps(data.windows).groups(), tests);
}

Evaluation evaluate(const Dataset& data, std::span<const std::uint32_t> groups, const Tests& tests) {
  const auto& [scores, confidence_names, confidences, weights] = tests.scored;
  const std::vector<std::uint8_t> labels = repeat_to(scores.size(), std::span(data.labels));
  const std::vector<std::uint32_t> test_groups = repeat_to(scores.size(), groups);
  Evaluation result{.all = assess(scores, labels, test_groups),
                    .audit = audit_copies(data, groups),
                    .skipped = data.skipped.total()};

  const auto count_leaks = [&](int kinds) {
    return std::ranges::count_if(tests.leaks, [&](std::uint8_t leak) { return (leak & kinds) != 0; });
  };
  if (!tests.folds.empty()) result.audit.in_training_folds = count_leaks(kInTrainingFolds);
  result.audit.history_known = tests.history_known;
  result.audit.seen_by_model = count_leaks(kSeenByModel);
  result.audit.leaked = count_leaks(kInTrainingFolds | kSeenByModel);
  if (result.audit.leaked > 0 && result.audit.leaked < scores.size()) {
    std::vector<std::uint32_t> fair = all_rows(scores.size());
    std::erase_if(fair, [&](std::uint32_t test) { return tests.leaks[test] != 0; });
    result.unseen =
        assess(select_rows(scores, fair), select_rows(labels, fair), select_rows(test_groups, fair));
  }

  result.distributions.push_back(distribute("score", scores, 0, 1, labels));
  for (std::size_t i = 0; i < confidence_names.size(); ++i)
    result.distributions.push_back(
        distribute(confidence_names[i], confidences, i, confidence_names.size(), labels));
  for (std::size_t i = 0; i < weights.size(); ++i) result.distributions.at(i + 1).weight = weights[i];
  return result;
}

std::optional<double> fold_spread(const Evaluation& evaluation, const MetricField& field) {
  std::vector<double> values;
  for (const Assessment& fold : evaluation.folds)
    if (const std::optional<double> value = fold.metrics.*field.value) values.push_back(*value);
  if (values.size() < std::max<std::size_t>(2, evaluation.folds.size())) return std::nullopt;
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (values.size() - 1));
}

}  // namespace sixma
