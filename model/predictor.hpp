#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "kernels/packed_stretch.hpp"
#include "kernels/packed_window.hpp"

namespace sixma {

// A score above this is a positive call.
inline constexpr float kCallThreshold = 0.5F;

// The size of a job that cannot be known beforehand, such as a pipe's.
inline constexpr std::size_t kManyWindows = std::numeric_limits<std::size_t>::max();

// A model made ready on a device. One thread calls it at a time, and it spreads the work itself.
// A window's score does not depend on the windows beside it. All memory here is the host's.
class Predictor {
 public:
  virtual ~Predictor() = default;

  // For people: the path that runs, such as "layers".
  virtual std::string method() const = 0;
  virtual bool uses_tables() const { return false; }
  // The size of job from which Scorer::kAuto would have given its model tables.
  virtual std::size_t tables_pay_from() const { return kManyWindows; }
  // Empty for a model without branches.
  virtual std::vector<std::string> confidence_names() const { return {}; }
  // Scores lie in [0, 1]. `confidences` is empty, or [window][confidence_names().size()].
  virtual void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) = 0;
  // Replaces `calls` with the wanted sites that score at least `threshold`, by rising offset.
  // Their scores are those of score_into, which this calls on their windows unless it is overridden.
  virtual void scan(const PackedStretch& stretch, float threshold, std::vector<SiteCall>& calls);

  std::vector<float> score(WindowSpan windows) {
    std::vector<float> scores(windows.count);
    score_into(windows, scores, {});
    return scores;
  }
};

}  // namespace sixma
