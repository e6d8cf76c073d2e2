#pragma once

#include "engine/device_array.hpp"
#include "engine/layers/linear.hpp"

namespace sixma {

// Conv1D, ReLU and dropout.
class ConvBlock {
 public:
  ConvBlock(const LayerSetup& setup, const Conv1dShape& shape, LinearOffsets offsets,
            std::uint32_t dropout_layer)
      : backend_(&setup.backend),
        convolution_(setup, shape, offsets),
        dropout_{shape.length * shape.out, dropout_layer, setup.keep},
        y_(setup.backend, static_cast<std::size_t>(setup.capacity) * dropout_.units, setup.type) {}

  void load(const float* parameters) { convolution_.load(parameters); }

  const void* forward(const Batch& batch, const void* x) {
    convolution_.forward(batch.count, x, y_.data());
    if (dropout_.keep < kKeepAll) backend_->dropout(batch, dropout_, y_.view());
    return y_.data();
  }

  // Spoils `dy`; otherwise as Linear::backward.
  void backward(int count, Tensor dy, void* dx, float* gradients) {
    backend_->relu_backward(static_cast<std::size_t>(count) * dropout_.units, dropout_scale(dropout_.keep),
                            y_.view(), dy);
    convolution_.backward(count, dy.data, dx, gradients);
  }

 private:
  Backend* backend_;
  Linear convolution_;
  DropoutShape dropout_;
  DeviceTensor y_;
};

}  // namespace sixma
