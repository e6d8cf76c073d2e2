#include "model/training/neural_learner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "engine/random.hpp"
#include "kernels/dropout_mask.hpp"
#include "kernels/scalar_math.hpp"

namespace sixma {
namespace {

enum class SeedUse : std::uint64_t { kWeights, kDropout, kOrder };

std::uint64_t seed_for(SeedUse use, std::uint64_t seed) {
  return derive_seed(seed, static_cast<std::uint64_t>(use));
}

// With Adam's bias correction folded in.
float step_rate(double peak, std::size_t step, std::size_t steps) {
  constexpr double kWarmUp = 0.05;
  const auto done = static_cast<double>(step + 1);
  const double schedule =
      std::min(done / (kWarmUp * steps), (1 + std::cos(std::numbers::pi * step / steps)) / 2);
  return static_cast<float>(peak * schedule * std::sqrt(1 - std::pow(kAdamBeta2, done)) /
                            (1 - std::pow(kAdamBeta1, done)));
}

[[noreturn]] void throw_diverged(const Recipe& recipe) {
  throw std::runtime_error(
      fmt::format("training diverged; try a --learning-rate below {}", recipe.learning_rate));
}

// Every batch is full: the few rows left over differ from epoch to epoch. Returns each epoch's mean loss.
std::vector<float> descend(Trainer& trainer, const Recipe& recipe, Rows rows,
                           DeviceArray<std::uint32_t>& device_order, std::uint64_t seed,
                           std::size_t report_samples, Progress& progress) {
  const std::size_t epoch_steps = rows.size() / recipe.batch;
  const std::size_t steps = epoch_steps * recipe.epochs;
  const std::size_t report_steps = std::max<std::size_t>(1, report_samples / recipe.batch);
  const std::uint64_t dropout_seed = seed_for(SeedUse::kDropout, seed);
  std::vector<std::uint32_t> order(rows.begin(), rows.end());
  std::vector<float> losses;
  for (int epoch = 0; epoch < recipe.epochs; ++epoch) {
    Random(derive_seed(seed_for(SeedUse::kOrder, seed), epoch)).shuffle(order);
    device_order.upload(order);
    double loss_sum = 0;
    double mean_loss = 0;
    for (std::size_t begin = 0; begin < epoch_steps; begin += report_steps) {
      const std::size_t end = std::min(begin + report_steps, epoch_steps);
      for (std::size_t i = begin; i < end; ++i) {
        const std::size_t step = epoch * epoch_steps + i;
        trainer.step({static_cast<std::uint32_t>(i * recipe.batch), dropout_key(dropout_seed, step),
                      step_rate(recipe.learning_rate, step, steps)});
      }
      loss_sum += trainer.take_loss();
      mean_loss = loss_sum / static_cast<double>(end * recipe.batch);
      if (!std::isfinite(mean_loss)) throw_diverged(recipe);
      progress.advance(static_cast<double>(end - begin) / steps,
                       fmt::format("epoch {}/{}, loss {:.4f}", epoch + 1, recipe.epochs, mean_loss));
    }
    losses.push_back(static_cast<float>(mean_loss));
  }
  return losses;
}

}  // namespace

NeuralLearner::NeuralLearner(std::shared_ptr<const NeuralModel> start, NetworkOptions options,
                             const Dataset& data, const Compute& compute)
    : start_(std::move(start)),
      options_(std::move(options)),
      data_(data),
      compute_(compute),
      windows_(compute.backend, std::span(data.windows.span().words, data.windows.span().word_count())),
      labels_(compute.backend, data.labels) {}

Recipe NeuralLearner::resolve(std::size_t row_count) const {
  const Recipe defaults = start_->default_recipe(row_count, options_.init != nullptr);
  return {options_.epochs.value_or(defaults.epochs),
          static_cast<int>(std::min<std::size_t>(options_.batch.value_or(defaults.batch), row_count)),
          options_.learning_rate.value_or(defaults.learning_rate),
          options_.dropout.value_or(defaults.dropout)};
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

float NeuralLearner::log_odds(Rows rows) const {
  const auto positives = static_cast<double>(
      std::ranges::count_if(rows, [&](std::uint32_t row) { return data_.labels[row] != 0; }));
  const double negatives = static_cast<double>(rows.size()) - positives;
  if (positives == 0 || negatives == 0)
    throw std::runtime_error("training needs both positive and negative windows");
  return static_cast<float>(std::log(positives / negatives));
}

// The output bias moves to the data's class ratio before training and back after it. Without the first move,
// a short fine-tuning would not learn the ratio, and the second would then overshoot.
Fitted NeuralLearner::fit(Rows rows, std::uint64_t seed, Progress& progress) const {
  const float data_log_odds = log_odds(rows);
  const Recipe recipe = resolve(rows.size());
  Weights weights{start_->initial_values(seed_for(SeedUse::kWeights, seed)),
                  start_->weights().prior_log_odds};
  std::ranges::copy(start_->weights().values, weights.values.begin());
  const auto assume = [&](float prior_log_odds) {
    weights.values[start_->output_bias()] +=
        prior_log_odds - std::exchange(weights.prior_log_odds, prior_log_odds);
  };
  assume(data_log_odds);

  DeviceArray<std::uint32_t> order(compute_.backend, rows.size());
  const auto keep = static_cast<std::uint32_t>(std::lround(kKeepAll * (1 - recipe.dropout)));
  const WindowSpan windows{windows_.data(), data_.size(), data_.shape.length};
  const auto trainer =
      start_->trainer(compute_, {weights.values, windows, labels_.data(), order.data(), recipe.batch, keep});
  // Reading the loss makes a GPU wait.
  const std::size_t report_samples = compute_.backend.traits().is_gpu ? 1 << 18 : 1 << 12;
  std::vector<float> losses = descend(*trainer, recipe, rows, order, seed, report_samples, progress);

  weights.values = trainer->parameters();
  if (!std::ranges::all_of(weights.values, [](float value) { return std::isfinite(value); }))
    throw_diverged(recipe);
  if (options_.prior != Prior::kData) assume(0);
  return {start_->with_weights(std::move(weights)), std::move(losses)};
}

}  // namespace sixma
