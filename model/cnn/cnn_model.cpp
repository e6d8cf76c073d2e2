#include "model/cnn/cnn_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/layer_trainer.hpp"
#include "model/cnn/cnn_network.hpp"
#include "model/cnn/cnn_predictor.hpp"
#include "model/cnn/fused_check.hpp"

namespace sixma {

CnnModel::CnnModel(CnnDesign design, Weights weights)
    : NeuralModel(std::move(weights)), design_(std::move(design)) {
  layout_.window_length = design_.shape.length;
  layout_.branches = design_.lay_out(table_);
  layout_.coordinator = table_.add_linear("coordinator", {design_.branches.size(), 1});
  layout_.parameter_count = table_.size();
}

ModelPointer CnnModel::load(const TensorFile& file, WindowShape shape) {
  const CnnModel blank(CnnDesign::load(file, shape));
  return blank.with_weights(Weights::load(blank.table_, file));
}

TensorFile CnnModel::store() const {
  TensorFile file;
  design_.store(file);
  weights().store(table_, file);
  return file;
}

Coordinator CnnModel::coordinator() const {
  Coordinator unit{.branches = static_cast<int>(design_.branches.size()),
                   .bias = weights().values[output_bias()]};
  std::copy_n(&weights().values[layout_.coordinator.weights], unit.branches, unit.weights);
  return unit;
}

std::vector<float> CnnModel::confidence_weights() const {
  const Coordinator unit = coordinator();
  return {unit.weights, unit.weights + unit.branches};
}

Facts CnnModel::describe() const {
  const Coordinator unit = coordinator();
  Facts facts = design_.describe();
  facts.emplace_back("coordinator",
                     fmt::format("weights {:+.2f}; bias {:+.2f}",
                                 fmt::join(unit.weights, unit.weights + unit.branches, ", "), unit.bias));
  facts.emplace_back("parameters", fmt::to_string(table_.size()));
  return facts;
}

std::unique_ptr<Predictor> CnnModel::predictor(const Compute& compute, std::size_t job_windows) const {
  return make_cnn_predictor(*this, compute, job_windows);
}

std::shared_ptr<const NeuralModel> CnnModel::with_weights(Weights weights) const {
  return std::make_shared<CnnModel>(design_, std::move(weights));
}

// The coordinator starts as a vote that spans logits -4 to 4, so every branch learns to mean "a site".
std::vector<float> CnnModel::initial_values(std::uint64_t seed, std::size_t /*rows*/) const {
  constexpr float kReach = 4;
  std::vector<float> values = table_.initial_values(seed);
  std::fill_n(&values[layout_.coordinator.weights], design_.branches.size(),
              2 * kReach / design_.branches.size());
  values[output_bias()] = -kReach;
  return values;
}

Recipe CnnModel::default_recipe(std::size_t rows, bool fine_tuning) const {
  return {.epochs = fine_tuning ? 10 : 20,
          .batch = default_batch(rows),
          .learning_rate = fine_tuning ? fine_tuning_rate(rows) : 2e-3,
          .dropout = 0.25};
}

std::unique_ptr<Trainer> CnnModel::trainer(const Compute& compute, const TrainerSetup& setup) const {
  if (compute.precision == Precision::kMixed && compute.scorer != Scorer::kLayers) {
    auto fused = compute.backend.fused_trainer(layout_, setup);
    if (fused && fused_training_is_sound(design_, compute)) return fused;
  }
  const auto make_network = [this](const LayerSetup& layers) {
    return std::make_unique<CnnNetwork>(layers, layout_);
  };
  return make_layer_trainer(compute.backend, training_type(compute), make_network, setup);
}

}  // namespace sixma
