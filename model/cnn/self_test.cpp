#include "model/cnn/self_test.hpp"

#include "kernels/cpu/simd.hpp"
#include "model/cnn/probe.hpp"

namespace sixma {

std::vector<PathResult> self_test(Backend& backend) {
  const bool is_gpu = backend.traits().is_gpu;
  std::unique_ptr<Probe> probe;
  const auto make_probe = [&] { probe = std::make_unique<Probe>(CnnDesign{}); };
  is_gpu ? make_probe() : cpu::with_simd(cpu::simd_choices() - 1, make_probe);
  const CnnModel& model = probe->model();

  Progress silent;
  std::vector<PathResult> results;
  const auto test_layers = [&](Precision precision, const std::string& name, double score_tolerance,
                               double gradient_tolerance) {
    const Compute compute{backend, silent, precision, Scorer::kLayers};
    results.push_back({name + " scoring", probe->score_error(*model.predictor(compute, 0)), score_tolerance});
    const auto make_trainer = [&](const TrainerSetup& setup) { return model.trainer(compute, setup); };
    results.push_back({name + " training", probe->gradient_error(backend, make_trainer), gradient_tolerance});
  };
  test_layers(Precision::kFp32, "fp32", 1e-5, 1e-2);
  if (is_gpu) test_layers(Precision::kMixed, "mixed", kMixedScoreTolerance, kMixedGradientTolerance);
  if (backend.fused_branches(model.layout(), model.weights().values)) {
    results.push_back({"fused scoring", probe->fused_score_error(backend), kMixedScoreTolerance});
  }
  if (backend.fused_trainer(model.layout(), {.host_parameters = model.weights().values, .batch = 1})) {
    results.push_back({"fused training", probe->fused_gradient_error(backend), kMixedGradientTolerance});
  }
  return results;
}

}  // namespace sixma
