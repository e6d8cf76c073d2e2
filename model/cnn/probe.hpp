#pragma once

#include <functional>
#include <memory>

#include "model/cnn/cnn_model.hpp"

namespace sixma {

inline constexpr double kMixedScoreTolerance = 2e-3;
// Rounding to bf16 flips some ReLUs, which alone moves a gradient by up to a tenth. A wrong kernel gives
// about 1.
inline constexpr double kMixedGradientTolerance = 0.25;

// A few random windows and random weights, on which any path can be compared with the CPU's layers.
class Probe {
 public:
  using TrainerMaker = std::function<std::unique_ptr<Trainer>(const TrainerSetup&)>;

  explicit Probe(const CnnDesign& design);

  const CnnModel& model() const { return model_; }
  // The largest difference in a score or confidence. `predictor` is of model().
  double score_error(Predictor& predictor) const;
  // After a step with dropout: the largest relative error in the loss, an array's gradient or the update.
  double gradient_error(Backend& backend, const TrainerMaker& make_trainer) const;
  // The back end must have fused code for the design.
  double fused_score_error(Backend& backend) const;
  double fused_gradient_error(Backend& backend) const;

 private:
  std::vector<float> outputs(Predictor& predictor) const;
  std::vector<std::vector<float>> step_results(Backend& backend, const TrainerMaker& make_trainer) const;

  CnnModel model_;
  Windows windows_;
  std::vector<float> wanted_outputs_;
  std::vector<std::vector<float>> wanted_step_;
};

}  // namespace sixma
