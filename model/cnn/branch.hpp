#pragma once

#include <vector>

#include "engine/layers/conv_block.hpp"
#include "engine/layers/encoder.hpp"

namespace sixma {

// Room for the gradients between a branch's layers. Branches run one after another, so they share it.
struct BranchGradients {
  BranchGradients(const LayerSetup& setup, const std::vector<BranchLayout>& branches);
  std::vector<DeviceTensor> at_conv;
};

// One encoding, three convolutions and a dense unit.
class Branch {
 public:
  // `number` is the branch's place in its network.
  Branch(const LayerSetup& setup, const BranchLayout& layout, int number);

  void load(const float* parameters);
  // The last convolution's output.
  const void* features(const Batch& batch);
  void forward(const Batch& batch, float* logits) { dense_.forward(batch.count, features(batch), logits); }
  void backward(int count, const float* dlogits, BranchGradients& between, float* gradients);

 private:
  Encoder encoder_;
  std::vector<ConvBlock> blocks_;
  Linear dense_;
};

}  // namespace sixma
