// The two ends of a replayed training step: its few changing bytes, and Adam.
#include <cstring>

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/layers.hpp"
#include "kernels/scalar_math.hpp"

namespace sixma::gpu {
namespace {

struct Bytes {
  unsigned char values[kSmallUpload];
};

// One thread a byte.
__global__ void write_bytes(const __grid_constant__ Bytes from, std::size_t count, unsigned char* to) {
  const std::size_t i = global_thread();
  if (i < count) to[i] = from.values[i];
}

__device__ float sum_at(std::size_t i, const float* parts, int part_count, std::size_t count) {
  float sum = 0;
  for (int part = 0; part < part_count; ++part) sum += parts[part * count + i];
  return sum;
}

// One thread a value of `total`.
__global__ void sum_parts(const float* parts, int part_count, std::size_t count, float* total) {
  const std::size_t i = global_thread();
  if (i < count) total[i] = sum_at(i, parts, part_count, count);
}

// One thread a parameter.
__global__ void adam(AdamOperands a) {
  const std::size_t i = global_thread();
  if (i >= a.count) return;
  const float gradient = sum_at(i, a.gradients, a.parts, a.count);
  adam_update(gradient, a.step->rate, a.parameters[i], a.means[i], a.variances[i]);
}

}  // namespace

void queue_small_upload(cudaStream_t stream, void* to, const void* host, std::size_t bytes) {
  if (bytes == 0) return;
  Bytes from{};
  std::memcpy(from.values, host, bytes);
  launch(write_bytes, thread_for_each(bytes), stream, from, bytes, static_cast<unsigned char*>(to));
}

void queue_sum_parts(cudaStream_t stream, const float* parts, int part_count, std::size_t count,
                     float* total) {
  launch(sum_parts, thread_for_each(count), stream, parts, part_count, count, total);
}

void queue_adam(cudaStream_t stream, const AdamOperands& operands) {
  launch(adam, thread_for_each(operands.count), stream, operands);
}

}  // namespace sixma::gpu
