#pragma once

#include <memory>

#include "engine/fused_cnn.hpp"
#include "engine/network.hpp"

namespace sixma {

// A convolution or dense product, tied to its place in the flat parameter buffer.
class Linear {
 public:
  Linear(const LayerSetup& setup, const Conv1dShape& shape, LinearOffsets offsets)
      : op_(setup.backend.plan_conv1d(shape, setup.type, setup.capacity, setup.passes)), offsets_(offsets) {}
  Linear(const LayerSetup& setup, const DenseShape& shape, ElementType input, LinearOffsets offsets)
      : op_(setup.backend.plan_dense(shape, input, setup.capacity, setup.passes)), offsets_(offsets) {}

  void load(const float* parameters) { op_->load(parameters + offsets_.weights, parameters + offsets_.bias); }

  // `x` must stay as it is until the backward pass.
  void forward(int count, const void* x, void* y) {
    x_ = x;
    op_->forward(count, x, y);
  }

  // Overwrites this layer's part of `gradients`, and `dx` unless it is null.
  void backward(int count, const void* dy, void* dx, float* gradients) {
    op_->backward_weights(count, x_, dy, gradients + offsets_.weights, gradients + offsets_.bias);
    if (dx != nullptr) op_->backward_data(count, dy, dx);
  }

 private:
  std::unique_ptr<LinearOp> op_;
  LinearOffsets offsets_;
  const void* x_ = nullptr;
};

}  // namespace sixma
