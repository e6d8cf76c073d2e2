#pragma once

#include <cstdint>

#include "engine/backend.hpp"
#include "kernels/dropout_mask.hpp"

namespace sixma {

// What every layer of one network is built with.
struct LayerSetup {
  Backend& backend;
  ElementType type = ElementType::kFloat32;  // Of wide activations; logits are always fp32.
  int capacity = 0;                          // The largest batch.
  Passes passes = Passes::kForward;
  std::uint32_t keep = kKeepAll;
};

// Layers from windows to one logit each, with the buffers of one pass. It serves one thread.
class Network {
 public:
  virtual ~Network() = default;
  // Call it again whenever the parameters change.
  virtual void load(const float* parameters) = 0;
  virtual void forward(const Batch& batch, float* logits) = 0;
  // Follows `forward`, and overwrites all of `gradients`, the parameters' twin.
  virtual void backward(int count, const float* dlogits, float* gradients) = 0;
};

}  // namespace sixma
