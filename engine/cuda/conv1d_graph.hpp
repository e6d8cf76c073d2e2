#pragma once

#include "engine/cuda/cudnn_descriptor.hpp"
#include "kernels/operands.hpp"

namespace sixma::gpu {

enum class ConvPass {
  kFusedForward,  // With the bias and any ReLU.
  kBareForward,
  kBackwardData,
  kBackwardFilter,
};

// One pass over `count` samples as a cuDNN operation graph; making it needs no GPU. Its tensors all have
// `type`, and their ids are 0 for x, 1 for the filter, 2 for y and 3 for the bias. In a backward pass, a
// gradient takes the place of its tensor.
Descriptor conv1d_graph(ConvPass pass, const Conv1dShape& shape, ElementType type, int count);

}  // namespace sixma::gpu
