#include "model/scan/threshold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "data/io/text.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

std::vector<float> scores_of(const HeldOut& held_out, std::uint8_t label) {
  std::vector<float> scores;
  for (std::size_t i = 0; i < held_out.scores.size(); ++i)
    if (held_out.labels[i] == label) scores.push_back(held_out.scores[i]);
  return scores;
}

std::optional<double> share_called(const std::vector<float>& scores, float threshold) {
  if (scores.empty()) return std::nullopt;
  const auto called = std::ranges::count_if(scores, [&](float score) { return score >= threshold; });
  return static_cast<double>(called) / static_cast<double>(scores.size());
}

}  // namespace

float threshold_for_false_positives(const HeldOut& held_out, double rate) {
  std::vector<float> negatives = scores_of(held_out, 0);
  if (negatives.empty())
    throw UsageError(
        "this model has no held-out scores to set a threshold by; give --threshold, or train it with "
        "--holdout");
  // The margin keeps a product such as 0.29 * 100 from rounding down.
  const auto allowed = static_cast<std::size_t>(rate * static_cast<double>(negatives.size()) + 1e-6);
  if (allowed == 0)
    throw UsageError(fmt::format(
        "the model's {} held-out negatives are too few to set --fpr {}; give a larger rate or --threshold",
        with_commas(negatives.size()), rate));
  if (allowed >= negatives.size()) return 0;
  std::ranges::sort(negatives, std::greater{});
  return std::nextafter(negatives[allowed], 2.0F);
}

std::optional<double> HeldOutRates::precision(double prevalence) const {
  if (!recall || !false_positives || *false_positives == 0) return std::nullopt;
  const double right = prevalence * *recall;
  return right == 0 ? 0 : right / (right + (1 - prevalence) * *false_positives);
}

HeldOutRates rates_at(const HeldOut& held_out, float threshold) {
  return {share_called(scores_of(held_out, 1), threshold), share_called(scores_of(held_out, 0), threshold)};
}

}  // namespace sixma
