#pragma once

#include <memory>

#include "kernels/coordinator.hpp"
#include "model/cnn/cnn_design.hpp"
#include "model/training/neural_model.hpp"

namespace sixma {

// i6mA-CNN (Rahman et al. 2021).
class CnnModel final : public NeuralModel {
 public:
  // Without weights it is only a design to train.
  explicit CnnModel(CnnDesign design, Weights weights = {});
  static ModelPointer load(const TensorFile& file, WindowShape shape);

  const CnnDesign& design() const { return design_; }
  const CnnLayout& layout() const { return layout_; }
  const ParameterTable& parameter_table() const { return table_; }
  Coordinator coordinator() const;

  std::string architecture() const override { return "cnn"; }
  WindowShape shape() const override { return design_.shape; }
  Facts describe() const override;
  std::vector<float> confidence_weights() const override;
  TensorFile store() const override;
  std::unique_ptr<Predictor> predictor(const Compute& compute, std::size_t job_windows) const override;

  std::shared_ptr<const NeuralModel> with_weights(Weights weights) const override;
  std::vector<float> initial_values(std::uint64_t seed, std::size_t rows = 0) const override;
  std::size_t output_bias() const override { return layout_.coordinator.bias; }
  Recipe default_recipe(std::size_t rows, bool fine_tuning) const override;
  std::unique_ptr<Trainer> trainer(const Compute& compute, const TrainerSetup& setup) const override;

 private:
  CnnDesign design_;
  ParameterTable table_;
  CnnLayout layout_;
};

}  // namespace sixma
