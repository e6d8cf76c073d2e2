#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/parameter_table.hpp"
#include "engine/trainer.hpp"
#include "model/model.hpp"

namespace sixma {

struct Recipe {
  int epochs = 0;
  int batch = 0;
  double learning_rate = 0;  // The peak.
  double dropout = 0;
};

// Defaults change at these numbers of training rows.
inline constexpr std::size_t kMediumSet = 5'000;
inline constexpr std::size_t kLargeSet = 100'000;

constexpr int default_batch(std::size_t rows) { return rows < kMediumSet ? 32 : rows < kLargeSet ? 64 : 256; }
constexpr double fine_tuning_rate(std::size_t rows) { return rows < kMediumSet ? 1e-4 : 1e-3; }

struct Weights {
  std::vector<float> values;  // The flat parameter buffer.
  float prior_log_odds = 0;   // ln(positives / negatives) of the data that the scores assume.

  void store(const ParameterTable& table, TensorFile& file) const {
    table.store(values, file);
    file.set<float>("prior_log_odds", {&prior_log_odds, 1});
  }
  static Weights load(const ParameterTable& table, const TensorFile& file) {
    return {table.load(file), file.get<float>("prior_log_odds", {1}).front()};
  }
};

// A model that gradient descent can train: a design and its weights.
class NeuralModel : public Model {
 public:
  const Weights& weights() const { return weights_; }

  // The same design with other weights.
  virtual std::shared_ptr<const NeuralModel> with_weights(Weights weights) const = 0;
  // For a training on this many rows.
  virtual std::vector<float> initial_values(std::uint64_t seed, std::size_t rows) const = 0;
  // Where the last unit's bias is among the parameters.
  virtual std::size_t output_bias() const = 0;
  virtual Recipe default_recipe(std::size_t rows, bool fine_tuning) const = 0;
  virtual std::unique_ptr<Trainer> trainer(const Compute& compute, const TrainerSetup& setup) const = 0;

 protected:
  explicit NeuralModel(Weights weights) : weights_(std::move(weights)) {}

 private:
  Weights weights_;
};

inline ElementType training_type(const Compute& compute) {
  return compute.precision == Precision::kMixed ? compute.backend.traits().mixed_training
                                                : ElementType::kFloat32;
}

inline ElementType scoring_type(const Compute& compute) {
  return compute.precision == Precision::kMixed ? compute.backend.traits().mixed_scoring
                                                : ElementType::kFloat32;
}

}  // namespace sixma
