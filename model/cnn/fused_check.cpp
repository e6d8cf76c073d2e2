#include "model/cnn/fused_check.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "model/cnn/probe.hpp"

namespace sixma {
namespace {

bool verdict(const Compute& compute, const std::string& job, double tolerance,
             const std::function<double()>& error_of_path) {
  static std::mutex mutex;
  static std::map<std::string, bool> verdicts;
  const std::scoped_lock lock(mutex);
  const auto [entry, first_use] = verdicts.try_emplace(job + compute.backend.name());
  if (first_use) {
    const double error = error_of_path();
    entry->second = error <= tolerance;
    if (!entry->second) {
      compute.progress.warn(
          fmt::format("fused {} failed its self-check on {} (error {:.2g}), so cuDNN's layers run instead",
                      job, compute.backend.name(), error));
    }
  }
  return entry->second;
}

}  // namespace

bool fused_scoring_is_sound(const CnnDesign& design, const Compute& compute) {
  return verdict(compute, "scoring", kMixedScoreTolerance,
                 [&] { return Probe(design).fused_score_error(compute.backend); });
}

bool fused_training_is_sound(const CnnDesign& design, const Compute& compute) {
  return verdict(compute, "training", kMixedGradientTolerance,
                 [&] { return Probe(design).fused_gradient_error(compute.backend); });
}

}  // namespace sixma
