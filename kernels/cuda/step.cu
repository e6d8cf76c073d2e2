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

// One thread a parameter.
__global__ void adam(AdamOperands a) {
  const std::size_t i = global_thread();
  if (i >= a.count) return;
  float gradient = 0;
  for (int part = 0; part < a.parts; ++part) gradient += a.gradients[part * a.count + i];
  adam_update(gradient, a.step->rate, a.parameters[i], a.means[i], a.variances[i]);
}

}  // namespace

void queue_small_upload(cudaStream_t stream, void* to, const void* host, std::size_t bytes) {
  if (bytes == 0) return;
  Bytes from{};
  std::memcpy(from.values, host, bytes);
  launch(write_bytes, thread_for_each(bytes), stream, from, bytes, static_cast<unsigned char*>(to));
}

void queue_adam(cudaStream_t stream, const AdamOperands& operands) {
  launch(adam, thread_for_each(operands.count), stream, operands);
}

}  // namespace sixma::gpu
