// One block a sample: warps share the positions for dot products, and threads share the units for weighted
// sums. Fused, the products never leave the chip, and the second reading of the states comes from the cache.
#include <stdexcept>

#include "kernels/cuda/elements.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/sequence.hpp"

namespace sixma::gpu {
namespace {

constexpr int kWarps = kBlock / kWarp;

__device__ float state(const AttentionOperands& operands, int position, int unit) {
  return load(operands.states.data, operands.states.type, operands.state_at(position, blockIdx.x) + unit);
}

// The whole warp calls it.
__device__ float dot_state(const AttentionOperands& operands, int position, const float* vector) {
  float sum = 0;
  for (int unit = lane(); unit < operands.width; unit += kWarp)
    sum += state(operands, position, unit) * vector[unit];
  return sum_lanes(sum);
}

__global__ void attend(AttentionOperands operands, const float* query) {
  __shared__ float products[kBlock];
  __shared__ float weights[kBlock];
  const int thread = static_cast<int>(threadIdx.x);
  const int length = operands.length;
  const int width = operands.width;
  float* summary = operands.summary + std::size_t{blockIdx.x} * 2 * width;

  for (int unit = thread; unit < width; unit += kBlock)
    summary[unit] = tanhf(query[std::size_t{blockIdx.x} * width + unit]);
  __syncthreads();
  for (int p = thread / kWarp; p < length; p += kWarps) {
    const float product = operands.scale() * dot_state(operands, p, summary);
    if (lane() == 0) products[p] = product;
  }
  __syncthreads();

  // Each warp finds the softmax's terms for itself, which saves two barriers.
  float largest = -INFINITY;
  for (int p = 0; p < length; ++p) largest = fmaxf(largest, products[p]);
  float sum = 0;
  for (int p = lane(); p < length; p += kWarp) sum += expf(products[p] - largest);
  sum = sum_lanes(sum);
  if (thread < length) {
    weights[thread] = expf(products[thread] - largest) / sum;
    operands.weights[std::size_t{blockIdx.x} * length + thread] = weights[thread];
  }
  __syncthreads();

  for (int unit = thread; unit < width; unit += kBlock) {
    float context = 0;
    for (int p = 0; p < length; ++p) context += weights[p] * state(operands, p, unit);
    summary[width + unit] = context;
  }
}

__global__ void attend_backward(AttentionOperands operands, AttentionGradients gradients) {
  __shared__ float dproducts[kBlock];
  const int thread = static_cast<int>(threadIdx.x);
  const int width = operands.width;
  const float* weights = operands.weights + std::size_t{blockIdx.x} * operands.length;
  const float* summary = operands.summary + std::size_t{blockIdx.x} * 2 * width;
  const float* dsummary = gradients.summary + std::size_t{blockIdx.x} * 2 * width;
  const float* dcontext = dsummary + width;

  // The softmax's backward pass needs the weighted mean of the weights' gradients, which is this.
  float mean = 0;
  for (int unit = lane(); unit < width; unit += kWarp) mean += summary[width + unit] * dcontext[unit];
  mean = sum_lanes(mean);
  for (int p = thread / kWarp; p < operands.length; p += kWarps) {
    const float dweight = dot_state(operands, p, dcontext);
    if (lane() == 0) dproducts[p] = operands.scale() * weights[p] * (dweight - mean);
  }
  __syncthreads();

  for (int unit = thread; unit < width; unit += kBlock) {
    const float squashed = summary[unit];
    const float at_context = dcontext[unit];
    float dsquashed = dsummary[unit];
    for (int p = 0; p < operands.length; ++p) {
      dsquashed += dproducts[p] * state(operands, p, unit);
      store(gradients.states, operands.state_at(p, blockIdx.x) + unit,
            weights[p] * at_context + dproducts[p] * squashed);
    }
    gradients.query[std::size_t{blockIdx.x} * width + unit] = dsquashed * (1 - squashed * squashed);
  }
}

Grid block_a_sample(const AttentionOperands& operands) {
  if (operands.length > kBlock) throw std::invalid_argument("attention takes at most 256 positions");
  return block_for_each(operands.count);
}

}  // namespace

void queue_attend(cudaStream_t stream, const AttentionOperands& operands, const float* query) {
  launch(attend, block_a_sample(operands), stream, operands, query);
}

void queue_attend_backward(cudaStream_t stream, const AttentionOperands& operands,
                           const AttentionGradients& gradients) {
  launch(attend_backward, block_a_sample(operands), stream, operands, gradients);
}

}  // namespace sixma::gpu
