// A scan's threshold, and what a model's held-out scores promise at it.
#pragma once

#include <optional>

#include "model/model_file.hpp"

namespace sixma {

inline constexpr double kDefaultFalsePositives = 0.01;

// The lowest threshold that at most `rate` of the held-out negatives reach. Throws UsageError if there are
// too few of them to tell.
float threshold_for_false_positives(const HeldOut& held_out, double rate);

// Each is empty if no window of its class was held out.
struct HeldOutRates {
  std::optional<double> recall{};
  std::optional<double> false_positives{};

  // The share of calls that are right, where `prevalence` of all sites are methylated. Empty if no held-out
  // negative was called, which would make any model look perfect.
  std::optional<double> precision(double prevalence) const;
};

HeldOutRates rates_at(const HeldOut& held_out, float threshold);

}  // namespace sixma
