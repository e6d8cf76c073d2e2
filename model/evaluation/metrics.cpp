#include "model/evaluation/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "model/predictor.hpp"

namespace sixma {

std::string MetricField::text(std::optional<double> fraction) const {
  if (!fraction) return "NA";
  return as_percent ? fmt::format("{:.2f}%", 100 * *fraction) : fmt::format("{:.4f}", *fraction);
}

Ranking rank_scores(std::span<const float> scores, std::span<const std::uint8_t> labels) {
  std::vector<std::pair<float, std::uint8_t>> sorted(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::isnan(scores[i]))
      throw std::runtime_error(
          "the model gave a score that is not a number; train it again with a lower --learning-rate");
    sorted[i] = {scores[i], labels[i]};
  }
  std::ranges::sort(sorted, std::greater{}, &std::pair<float, std::uint8_t>::first);
  Ranking ranking;
  for (const auto& [score, label] : sorted) {
    if (ranking.empty() || ranking.back().score != score) ranking.push_back({.score = score});
    ++(label ? ranking.back().positives : ranking.back().negatives);
  }
  return ranking;
}

double Confusion::mcc() const {
  const double spread =
      positives() * negatives() * (true_positives + false_positives) * (true_negatives + false_negatives);
  if (spread == 0) return 0;
  return (true_positives * true_negatives - false_positives * false_negatives) / std::sqrt(spread);
}

Confusion count_calls(const Ranking& ranking) {
  Confusion calls;
  for (const Tie& tie : ranking) {
    const bool called = tie.score > kCallThreshold;
    calls.cell(true, called) += tie.positives;
    calls.cell(false, called) += tie.negatives;
  }
  return calls;
}

Metrics measure(const Ranking& ranking) {
  const Confusion calls = count_calls(ranking);
  const double positives = calls.positives();
  const double negatives = calls.negatives();
  Metrics metrics{.n = static_cast<std::size_t>(positives + negatives),
                  .positives = static_cast<std::size_t>(positives)};
  if (metrics.n > 0) metrics.accuracy = (calls.true_positives + calls.true_negatives) / metrics.n;
  if (positives > 0) metrics.sensitivity = calls.true_positives / positives;
  if (negatives > 0) metrics.specificity = calls.true_negatives / negatives;
  if (positives == 0 || negatives == 0) return metrics;

  double positives_above = 0;
  double negatives_above = 0;
  double ordered_pairs = 0;
  double precision_sum = 0;
  for (const Tie& tie : ranking) {
    ordered_pairs += tie.negatives * (positives_above + tie.positives / 2.0);
    positives_above += tie.positives;
    negatives_above += tie.negatives;
    precision_sum += tie.positives * positives_above / (positives_above + negatives_above);
  }
  metrics.mcc = calls.mcc();
  metrics.auroc = ordered_pairs / (positives * negatives);
  metrics.auprc = precision_sum / positives;
  return metrics;
}

Metrics measure(std::span<const float> scores, std::span<const std::uint8_t> labels) {
  return measure(rank_scores(scores, labels));
}

Facts facts_of(const Metrics& metrics) {
  Facts facts{{"windows", fmt::format("{} ({} positive, {} negative)", metrics.n, metrics.positives,
                                      metrics.n - metrics.positives)}};
  for (const MetricField& field : kMetricFields)
    if (metrics.*field.value) facts.emplace_back(field.title, field.text(metrics.*field.value));
  return facts;
}

}  // namespace sixma
