// Single values of a tensor whose type is known only at run time. The whole grid takes the same branch.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>

#include "kernels/operands.hpp"

namespace sixma::gpu {

__device__ inline float load(const void* values, ElementType type, std::size_t i) {
  if (type == ElementType::kBfloat16) return __bfloat162float(static_cast<const __nv_bfloat16*>(values)[i]);
  if (type == ElementType::kFloat16) return __half2float(static_cast<const __half*>(values)[i]);
  return static_cast<const float*>(values)[i];
}

__device__ inline void store(Tensor tensor, std::size_t i, float value) {
  if (tensor.type == ElementType::kBfloat16) {
    static_cast<__nv_bfloat16*>(tensor.data)[i] = __float2bfloat16(value);
  } else if (tensor.type == ElementType::kFloat16) {
    static_cast<__half*>(tensor.data)[i] = __float2half(value);
  } else {
    static_cast<float*>(tensor.data)[i] = value;
  }
}

}  // namespace sixma::gpu
