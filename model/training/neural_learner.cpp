#include "model/training/neural_learner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/layer_trainer.hpp"
#include "model/dataset/rows.hpp"
#include "model/training/descent.hpp"

namespace sixma {

NeuralLearner::NeuralLearner(std::shared_ptr<const NeuralModel> start, NetworkOptions options,
                             const Dataset& data, const Compute& compute)
    : start_(std::move(start)),
      options_(std::move(options)),
      data_(data),
      compute_(compute),
      placed_(compute.backend, data) {}

Recipe NeuralLearner::resolve(std::size_t row_count) const {
  const Recipe defaults = start_->default_recipe(row_count, options_.init != nullptr);
  return {options_.epochs.value_or(defaults.epochs),
          static_cast<int>(std::min<std::size_t>(options_.batch.value_or(defaults.batch), row_count)),
          options_.learning_rate.value_or(defaults.learning_rate),
          options_.dropout.value_or(defaults.dropout)};
}

int NeuralLearner::fit_width(std::size_t row_count) const {
  return batch_parts(compute_.backend.traits(), std::max(1, resolve(row_count).batch));
}

std::string NeuralLearner::recipe(std::size_t row_count) const {
  const auto [epochs, batch, rate, dropout] = resolve(row_count);
  std::string text = fmt::format("--arch {} --epochs {} --batch {} --learning-rate {} --dropout {}",
                                 start_->architecture(), epochs, batch, rate, dropout);
  if (!options_.branches.empty()) text += fmt::format(" --branches {}", fmt::join(options_.branches, ","));
  if (options_.prior == Prior::kData) text += " --prior data";
  if (compute_.precision == Precision::kFp32) text += " --precision fp32";
  return text;
}

// The output bias moves to the data's class ratio before training and back after it. Without the first move,
// a short fine-tuning would not learn the ratio, and the second would then overshoot.
Fitted NeuralLearner::fit(Rows rows, std::uint64_t seed, const Job& job) const {
  const std::vector<std::uint8_t> labels = select_rows(data_.labels, rows);
  require_both_classes(labels);
  const Recipe recipe = resolve(rows.size());
  Weights weights{start_->initial_values(weights_seed(seed), rows.size()), start_->weights().prior_log_odds};
  std::ranges::copy(start_->weights().values, weights.values.begin());
  const auto assume = [&](float log_odds) {
    weights.values[start_->output_bias()] += log_odds - std::exchange(weights.prior_log_odds, log_odds);
  };
  assume(prior_log_odds(labels));

  Descent end = descend({*start_, recipe, placed_, rows, seed}, weights.values, compute_, job);
  weights.values = std::move(end.parameters);
  if (options_.prior != Prior::kData) assume(0);
  return {start_->with_weights(std::move(weights)), std::move(end.epoch_losses)};
}

}  // namespace sixma
