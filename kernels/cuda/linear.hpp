// What convolutions and dense layers need around their cuDNN and cuBLAS calls.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "kernels/operands.hpp"

namespace sixma::gpu {

// Rounds fp32 values to the type of `to`.
void queue_convert(cudaStream_t stream, const float* from, std::size_t count, Tensor to);

// Between fp32 [tap][in][out] and cuDNN's [out][tap][in_pitch], whose padding is written as zero.
SIXMA_HOST_DEVICE inline int filter_size(const Conv1dShape& shape) {
  return shape.out * shape.taps * shape.in_pitch;
}
void queue_pack_filter(cudaStream_t stream, const Conv1dShape& shape, const float* weights, const float* bias,
                       Tensor filter, Tensor filter_bias);
void queue_unpack_filter(cudaStream_t stream, const Conv1dShape& shape, Tensor filter, float* weights);

// y: [rows][columns], in place. `bias` has the type of y.
void queue_add_bias(cudaStream_t stream, std::size_t rows, int columns, const void* bias, bool relu,
                    Tensor y);

// y[row] = x[row] . weights + bias. Every row is summed in the same order, wherever it lies.
void queue_dot_rows(cudaStream_t stream, int rows, int columns, const void* x, ElementType type,
                    const float* weights, const float* bias, float* y);

// The sum of each column, in an order fixed by the shape. `scratch` is [kColumnSumParts][columns].
inline constexpr int kColumnSumParts = 64;
void queue_column_sums(cudaStream_t stream, std::size_t rows, int columns, const void* x, ElementType type,
                       float* scratch, float* sums);

}  // namespace sixma::gpu
