#include "model/cnn/fused_check.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <stdexcept>

#include "model/cnn/probe.hpp"

namespace sixma {
namespace {

// Empty for a sound path. A kernel may also not load, as when the driver is too old to compile it.
std::string fault_of(double tolerance, const std::function<double()>& error_of_path) try {
  const double error = error_of_path();
  return error <= tolerance ? "" : fmt::format("error {:.2g}", error);
} catch (const std::runtime_error& failure) {
  return failure.what();
}

bool verdict(const Compute& compute, const std::string& job, double tolerance,
             const std::function<double()>& error_of_path) {
  static std::mutex mutex;
  static std::map<std::string, bool> verdicts;
  const std::scoped_lock lock(mutex);
  const auto [entry, first_use] = verdicts.try_emplace(job + compute.backend.name());
  if (first_use) {
    const std::string fault = fault_of(tolerance, error_of_path);
    entry->second = fault.empty();
    if (!entry->second) {
      compute.progress.warn(
          fmt::format("fused {} failed its self-check on {} ({}), so cuDNN's layers run instead", job,
                      compute.backend.name(), fault));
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
