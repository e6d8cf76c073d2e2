#include "model/evaluation/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/predictor.hpp"

namespace sixma {
namespace {

constexpr double kNormalQuantile = 1.959963984540054;
enum Field { kAccuracy, kSensitivity, kSpecificity, kMcc, kAuroc, kAuprc };

// How fast each metric changes with the weight of one window.
using Influence = std::array<double, kMetricFields.size()>;

Influence influence_of_call(const Confusion& calls, const Metrics& metrics, bool label, bool called) {
  const double right = label == called ? 1 : 0;
  Influence influence{};
  influence[kAccuracy] = (right - metrics.accuracy.value_or(0)) / metrics.n;
  if (label)
    influence[kSensitivity] = (right - metrics.sensitivity.value_or(0)) / calls.positives();
  else
    influence[kSpecificity] = (right - metrics.specificity.value_or(0)) / calls.negatives();

  constexpr double kNudge = 1e-4;
  Confusion nudged = calls;
  nudged.cell(label, called) += kNudge;
  influence[kMcc] = (nudged.mcc() - calls.mcc()) / kNudge;
  return influence;
}

// [tie][label]. Walks up from the lowest score, since a window changes the precision at every score below it.
std::vector<std::array<Influence, 2>> influences(const Ranking& ranking, const Metrics& metrics) {
  const Confusion calls = count_calls(ranking);
  const double positives = calls.positives();
  const double negatives = calls.negatives();
  std::array<std::array<Influence, 2>, 2> of_call{};
  for (const bool called : {false, true})
    for (const bool label : {false, true})
      of_call[called][label] = influence_of_call(calls, metrics, label, called);

  std::vector<std::array<Influence, 2>> result(ranking.size());
  double positives_from_here = positives;
  double negatives_from_here = negatives;
  double precision_gain = 0;
  double precision_loss = 0;
  for (std::size_t t = ranking.size(); t-- > 0;) {
    const Tie& tie = ranking[t];
    result[t] = of_call[tie.score > kCallThreshold];
    if (!metrics.auroc || !metrics.auprc) continue;
    auto& [negative, positive] = result[t];
    const double negatives_beaten = negatives - negatives_from_here + tie.negatives / 2.0;
    const double positives_ahead = positives_from_here - tie.positives / 2.0;
    positive[kAuroc] = (negatives_beaten / negatives - *metrics.auroc) / positives;
    negative[kAuroc] = (positives_ahead / positives - *metrics.auroc) / negatives;

    const double called = positives_from_here + negatives_from_here;
    precision_gain += tie.positives * negatives_from_here / (called * called);
    precision_loss += tie.positives * positives_from_here / (called * called);
    positive[kAuprc] = (positives_from_here / called - *metrics.auprc + precision_gain) / positives;
    negative[kAuprc] = -precision_loss / positives;
    positives_from_here -= tie.positives;
    negatives_from_here -= tie.negatives;
  }
  return result;
}

// A perfect or constant result has no variance to go by, and counts as `draws` independent ones.
Interval wilson(double share, double variance, double draws) {
  constexpr double kRoundingError = 1e-18;
  if (variance > kRoundingError && share > 0 && share < 1) draws = share * (1 - share) / variance;
  const double pull = kNormalQuantile * kNormalQuantile / draws;
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
  return {std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

}  // namespace

Intervals confidence_intervals(const Ranking& ranking, std::span<const float> scores,
                               std::span<const std::uint8_t> labels, std::span<const std::uint32_t> groups) {
  if (groups.empty()) return {};
  const Metrics metrics = measure(ranking);
  const auto influence = influences(ranking, metrics);
  std::vector<Influence> of_group(std::ranges::max(groups) + 1);
  std::array<std::vector<bool>, 2> has_class;
  has_class.fill(std::vector<bool>(of_group.size()));
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const auto tie =
        std::ranges::lower_bound(ranking, scores[i], std::greater{}, &Tie::score) - ranking.begin();
    for (std::size_t f = 0; f < kMetricFields.size(); ++f)
      of_group[groups[i]][f] += influence[tie][labels[i]][f];
    has_class[labels[i]][groups[i]] = true;
  }

  const double negative_groups = std::count(has_class[0].begin(), has_class[0].end(), true);
  const double positive_groups = std::count(has_class[1].begin(), has_class[1].end(), true);
  const double fewer = std::min(negative_groups, positive_groups);
  const Influence draws{
      negative_groups + positive_groups, positive_groups, negative_groups, fewer, fewer, fewer};
  Intervals intervals;
  for (std::size_t f = 0; f < kMetricFields.size(); ++f) {
    const std::optional<double> value = metrics.*kMetricFields[f].value;
    if (!value) continue;
    double variance = 0;
    for (const Influence& group : of_group) variance += group[f] * group[f];
    if (f == kMcc) {
      const Interval half = wilson((*value + 1) / 2, variance / 4, draws[f]);
      intervals[f] = Interval{2 * half.low - 1, 2 * half.high - 1};
    } else {
      intervals[f] = wilson(*value, variance, draws[f]);
    }
  }
  return intervals;
}

}  // namespace sixma
