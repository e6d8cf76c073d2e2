// A learner that can only cheat, and so shows any leak.
#pragma once

#include <map>

#include "engine/devices.hpp"
#include "model/learner.hpp"

namespace sixma {

// Gives a training window its label, and any other window `otherwise`. Its one confidence is 1 - score.
class Memory final : public Model {
 public:
  Memory(WindowShape shape, float otherwise, std::string confidence = "doubt")
      : shape_(shape), otherwise_(otherwise), confidence_(std::move(confidence)) {}

  void remember(PackedWindow window, float label) {
    labels_[{window.words->low, window.words->high}] = label;
  }

  std::string architecture() const override { return "memory"; }
  WindowShape shape() const override { return shape_; }
  Facts describe() const override { return {}; }
  TensorFile store() const override { return {}; }
  std::unique_ptr<Predictor> predictor(const Compute&, std::size_t) const override {
    return std::make_unique<Recall>(*this);
  }

 private:
  struct Recall final : Predictor {
    explicit Recall(const Memory& of) : memory(of) {}
    std::string method() const override { return "recall"; }
    std::vector<std::string> confidence_names() const override { return {memory.confidence_}; }
    void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) override {
      for (std::size_t i = 0; i < windows.count; ++i) {
        const auto found = memory.labels_.find({windows[i].words->low, windows[i].words->high});
        scores[i] = found == memory.labels_.end() ? memory.otherwise_ : found->second;
        if (!confidences.empty()) confidences[i] = 1 - scores[i];
      }
    }
    const Memory& memory;
  };

  WindowShape shape_;
  float otherwise_;
  std::string confidence_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, float> labels_;
};

// Its guess for a new window is below 0.5 and depends on the seed. Its "losses" are the class sizes it was
// given.
class Memorizer final : public Learner {
 public:
  explicit Memorizer(const Dataset& data) : data_(data) {}

  Fitted fit(Rows rows, std::uint64_t seed, const Job&) const override {
    auto memory = std::make_shared<Memory>(data_.shape, (1 + seed % 1000) / 2048.0F);
    std::vector<float> class_sizes(2);
    for (const std::uint32_t row : rows) {
      memory->remember(data_.windows[row], data_.labels[row]);
      ++class_sizes[data_.labels[row]];
    }
    return {memory, class_sizes};
  }
  bool fits_in_parallel() const override { return true; }
  std::string recipe(std::size_t row_count) const override { return "--rows " + std::to_string(row_count); }

 private:
  const Dataset& data_;
};

inline Compute quiet_cpu() {
  static Progress silent;
  return {cpu_backend(), silent};
}

}  // namespace sixma
