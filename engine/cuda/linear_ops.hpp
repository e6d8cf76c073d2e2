// Convolutions on cuDNN and dense products on cuBLAS.
#pragma once

#include <memory>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

std::unique_ptr<LinearOp> make_conv1d(Device& device, const Conv1dShape& shape, ElementType type,
                                      Passes passes);
std::unique_ptr<LinearOp> make_dense(Device& device, const DenseShape& shape, ElementType type, int capacity,
                                     Passes passes);

}  // namespace sixma::gpu
