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

// One encoding and three convolutions.
class ConvStack {
 public:
  // `number` is the branch's place in its network.
  ConvStack(const LayerSetup& setup, const BranchLayout& layout, int number);

  void load(const float* parameters);
  const void* forward(const Batch& batch);
  // Starts from the last of `between`.
  void backward(int count, BranchGradients& between, float* gradients);

 private:
  Encoder encoder_;
  std::vector<ConvBlock> blocks_;
};

// The convolutions, then a dense unit.
class Branch {
 public:
  Branch(const LayerSetup& setup, const BranchLayout& layout, int number);

  void load(const float* parameters);
  void forward(const Batch& batch, float* logits) {
    dense_.forward(batch.count, stack_.forward(batch), logits);
  }
  void backward(int count, const float* dlogits, BranchGradients& between, float* gradients);

 private:
  ConvStack stack_;
  Linear dense_;
};

}  // namespace sixma
