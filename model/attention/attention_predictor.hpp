#pragma once

#include <memory>
#include <vector>

#include "engine/workers.hpp"
#include "model/attention/attention_model.hpp"

namespace sixma {

class AttentionPredictor final : public Predictor {
 public:
  AttentionPredictor(const AttentionModel& model, const Compute& compute);
  AttentionPredictor(const AttentionPredictor&) = delete;

  std::string method() const override { return "layers"; }
  std::vector<std::string> confidence_names() const override { return names_; }
  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) override;

  // [window][position]; a window's values add up to 1.
  std::vector<float> attention(WindowSpan windows);

 private:
  // Host memory; what is empty is not wanted.
  struct Outputs {
    std::span<float> scores{};
    std::span<float> confidences{};
    std::span<float> attention{};
  };

  struct Worker {
    Worker(const LayerSetup& setup, const AttentionLayout& layout, const float* parameters);
    AttentionNetwork network;
    DeviceArray<BasePlanes> windows;
    DeviceMatrix scores;
  };

  void run(WindowSpan windows, const Outputs& outputs);

  LayerSetup setup_;
  AttentionLayout layout_;
  std::vector<std::string> names_;
  DeviceArray<float> parameters_;
  Workers<Worker> workers_;
};

}  // namespace sixma
