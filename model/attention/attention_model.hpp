#pragma once

#include <memory>
#include <optional>

#include "model/attention/attention_network.hpp"
#include "model/attention/focus.hpp"
#include "model/cnn/cnn_design.hpp"
#include "model/training/neural_model.hpp"

namespace sixma {

// The attention model of Rahman et al. 2021, with tanh on the query and scaled products: without those, the
// attention collapses.
class AttentionModel final : public NeuralModel {
 public:
  // To be trained, it may have no weights, or just a CNN's for its branches.
  explicit AttentionModel(CnnDesign design, Weights weights = {}, std::optional<Focus> focus = {});
  static ModelPointer load(const TensorFile& file, WindowShape shape);

  const CnnDesign& design() const { return design_; }
  const AttentionLayout& layout() const { return layout_; }
  const ParameterTable& parameter_table() const { return table_; }
  // On the positives that it was trained on.
  const std::optional<Focus>& focus() const { return focus_; }

  std::string architecture() const override { return "attention"; }
  WindowShape shape() const override { return design_.shape; }
  Facts describe() const override;
  TensorFile store() const override;
  std::unique_ptr<Predictor> predictor(const Compute& compute, std::size_t job_windows) const override;

  std::shared_ptr<const NeuralModel> with_weights(Weights weights) const override;
  std::vector<float> initial_values(std::uint64_t seed, std::size_t rows) const override;
  std::size_t output_bias() const override { return layout_.output.bias; }
  Recipe default_recipe(std::size_t rows, bool fine_tuning) const override;
  std::unique_ptr<Trainer> trainer(const Compute& compute, const TrainerSetup& setup) const override;

 private:
  CnnDesign design_;
  std::optional<Focus> focus_;
  ParameterTable table_;
  AttentionLayout layout_;
};

}  // namespace sixma
