#pragma once

#include <array>
#include <optional>

#include "model/evaluation/metrics.hpp"

namespace sixma {

struct Interval {
  double low = 0;
  double high = 0;
};

// In the order of kMetricFields.
using Intervals = std::array<std::optional<Interval>, kMetricFields.size()>;

// 95% intervals for the sampling error of the test windows. Groups, not windows, count as independent draws,
// so copies of a window and repeats of a cross-validation do not narrow them. Each is Wilson's interval at
// the sample size that gives the metric's infinitesimal-jackknife variance; for auROC that variance is
// DeLong's. `ranking` is that of these scores and labels.
Intervals confidence_intervals(const Ranking& ranking, std::span<const float> scores,
                               std::span<const std::uint8_t> labels, std::span<const std::uint32_t> groups);

}  // namespace sixma
