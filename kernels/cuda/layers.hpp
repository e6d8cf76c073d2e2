// The kernels behind the Backend methods of the same names, which state what each computes.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "kernels/coordinator.hpp"
#include "kernels/operands.hpp"

namespace sixma::gpu {

void queue_encode(cudaStream_t stream, const Batch& batch, const EncodingShape& shape, const float* table,
                  int pitch, Tensor out);
void queue_dropout(cudaStream_t stream, const Batch& batch, const DropoutShape& shape, Tensor y);
void queue_relu_backward(cudaStream_t stream, std::size_t count, float scale, Tensor y, Tensor dy);

void queue_sigmoid(cudaStream_t stream, Matrix x, Matrix y);
void queue_sigmoid_backward(cudaStream_t stream, Matrix y, Matrix dy, Matrix dx);
void queue_softmax(cudaStream_t stream, Matrix x, Matrix y);
void queue_softmax_backward(cudaStream_t stream, Matrix y, Matrix dy, Matrix dx);
void queue_coordinate(cudaStream_t stream, const Coordinator& coordinator, Matrix branches, float* scores);

void queue_cross_entropy(cudaStream_t stream, const Batch& batch, const float* logits, float scale,
                         float* losses, float* dlogits);
void queue_adam(cudaStream_t stream, const AdamOperands& operands);
// `parts` is [part_count][count], and they are added in order.
void queue_sum_parts(cudaStream_t stream, const float* parts, int part_count, std::size_t count,
                     float* total);

// Up to this many bytes travel as a kernel's argument, so the host need not wait for the copy.
inline constexpr std::size_t kSmallUpload = 256;
void queue_small_upload(cudaStream_t stream, void* to, const void* host, std::size_t bytes);

}  // namespace sixma::gpu
