#include "model/classical/markov.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/chunks.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/decision.hpp"
#include "model/classical/feature_table.hpp"
#include "model/classical/transitions.hpp"
#include "model/dataset/rows.hpp"

namespace sixma {
namespace {

constexpr std::size_t kChunk = 4096;

// ln(P+ / P-) of a window is the sum of one entry for each position.
struct Chains {
  int crop = 0;
  std::vector<double> log_ratios;  // [position][dimer]; the first row includes the first base's own ratio.

  float score(PackedWindow window) const {
    double sum = 0;
    for (int position = 0; position < std::ssize(log_ratios) / kDimers; ++position)
      sum += log_ratios[position * kDimers + window.dimer(crop + position)];
    // A ratio of exactly 1 is a positive call.
    return score_of_decision(sum == 0 ? std::numeric_limits<float>::min() : static_cast<float>(sum));
  }
};

// The authors' code takes what a class never shows as certain, so a window that lacks the motif of every
// site would be called one. Here it is rare instead. The rice benchmark has no such case.
constexpr double kUnseenCount = 0.5;

std::vector<double> log_chain(WindowSpan windows) {
  std::vector<double> table = transition_probabilities(windows, kUnseenCount);
  std::array<double, 4> first_bases{};
  for (std::size_t i = 0; i < windows.count; ++i) ++first_bases[windows[i].base(0)];
  to_probabilities(first_bases, kUnseenCount);
  for (int dimer = 0; dimer < kDimers; ++dimer) table[dimer] *= first_bases[dimer / 4];
  for (double& entry : table) entry = std::log(entry);
  return table;
}

class MarkovPredictor final : public Predictor {
 public:
  explicit MarkovPredictor(Chains chains) : chains_(std::move(chains)) {}

  std::string method() const override { return "Markov chains on the CPU"; }

  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> /*confidences*/) override {
    parallel_chunks(windows.count, kChunk, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) scores[i] = chains_.score(windows[i]);
    });
  }

 private:
  Chains chains_;
};

class MarkovModel final : public Model {
 public:
  MarkovModel(WindowShape shape, Chains chains) : shape_(shape), chains_(std::move(chains)) {}

  std::string architecture() const override { return "markov"; }
  WindowShape shape() const override { return shape_; }
  Facts describe() const override { return {{"bases used", cropped_range(shape_.length, chains_.crop)}}; }

  TensorFile store() const override {
    TensorFile file;
    file.set_text("crop", fmt::to_string(chains_.crop));
    file.set<double>("log_ratios", chains_.log_ratios, {chains_.log_ratios.size() / kDimers, kDimers});
    return file;
  }

  std::unique_ptr<Predictor> predictor(const Compute& /*compute*/,
                                       std::size_t /*job_windows*/) const override {
    return std::make_unique<MarkovPredictor>(chains_);
  }

 private:
  WindowShape shape_;
  Chains chains_;
};

class MarkovLearner final : public Learner {
 public:
  MarkovLearner(int crop, const Dataset& data) : crop_(crop), data_(data) {}

  Fitted fit(Rows rows, std::uint64_t /*seed*/, const Job& job) const override {
    require_both_classes(select_rows(data_.labels, rows));
    std::array classes{Windows(data_.shape.length), Windows(data_.shape.length)};
    for (const std::uint32_t row : rows) classes[data_.labels[row]].append(data_.windows[row]);
    std::vector<double> ratios = log_chain(cropped(classes[1].span(), crop_).span());
    std::ranges::transform(ratios, log_chain(cropped(classes[0].span(), crop_).span()), ratios.begin(),
                           std::minus());
    job.progress.advance(1, "transitions counted");
    return {std::make_shared<MarkovModel>(data_.shape, Chains{crop_, std::move(ratios)})};
  }

  bool fits_in_parallel() const override { return true; }
  std::string recipe(std::size_t /*row_count*/) const override {
    return fmt::format("--arch markov --crop {}", crop_);
  }

 private:
  int crop_;
  const Dataset& data_;
};

}  // namespace

std::unique_ptr<Learner> make_markov_learner(const TrainingOptions& options, const Dataset& data,
                                             const Compute& /*compute*/) {
  return std::make_unique<MarkovLearner>(options.classical.crop_for("markov", data.shape.length), data);
}

ModelPointer load_markov_model(const TensorFile& file, WindowShape shape) {
  const auto crop = static_cast<int>(file.integer("crop", 0, largest_crop(shape.length)));
  const std::size_t steps = shape.length - 2 * crop - 1;
  return std::make_shared<MarkovModel>(shape, Chains{crop, file.get<double>("log_ratios", {steps, kDimers})});
}

}  // namespace sixma
