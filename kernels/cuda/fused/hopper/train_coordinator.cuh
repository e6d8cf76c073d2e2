// The coordinator and the loss, forward and backward. Every warp of every block repeats them, which is
// cheaper than another barrier. Lane 8w + 2b + half works on window w and branch b.
#pragma once

#include "kernels/cuda/fused/hopper/train_state.cuh"
#include "kernels/scalar_math.hpp"

namespace sixma::gpu::training {

__device__ __forceinline__ int lane_window() { return lane() / 8; }
__device__ __forceinline__ int lane_branch() { return lane() / 2 % kFusedBranches; }
__device__ __forceinline__ int lane_for(int window, int branch) { return 8 * window + 2 * branch; }

// The parameters that this lane needs.
struct LaneParameters {
  float dense_bias;
  float weight;
  float bias;
};

__device__ __forceinline__ LaneParameters load_lane_parameters(const float* slabs) {
  const float* vectors = slabs + lane_branch() * kSlab + kMatrices;
  return {vectors[kDenseBias], vectors[kCoordinatorWeight], slabs[kMatrices + kCoordinatorBias]};
}

// Returns the gradient of the batch's mean loss at the logit of this lane's window and branch.
__device__ __forceinline__ float coordinate(const Worker& me, const TileSpan& tile,
                                            const LaneParameters& coordinator, int batch) {
  // Each of two lanes sums every other row. Rows past a window's end hold zero.
  const int window = min(lane_window(), kTileWindows - 1);
  const float* rows = me.memory.row_logits[tile.parity][lane_branch()] + window * kWindowRows + lane() % 2;
  float half_logit = 0;
#pragma unroll
  for (int position = 0; position < kFusedWindowLength; position += 2) half_logit += rows[position];

  const float confidence = sigmoid(sum_lanes<1, 1>(half_logit) + coordinator.dense_bias);
  const float logit = sum_lanes<2, 4>(confidence * coordinator.weight) + coordinator.bias;
  const bool live = lane_window() < tile.count;
  const float label = live ? me.memory.labels[tile.first_staged + window] : 0;
  const float error = live ? (sigmoid(logit) - label) / static_cast<float>(batch) : 0;
  const float gradient = error * coordinator.weight * sigmoid_slope(confidence);

  if (threadIdx.x < kWarp) {
    const float terms[kScalars] = {gradient, error * confidence, error,
                                   live ? cross_entropy(logit, label) : 0};
#pragma unroll
    for (int i = 0; i < kScalars; ++i) {
      const float sum = sum_lanes<8, 16>(terms[i]);
      if (lane() == lane_for(0, me.branch)) me.memory.work.scalars[i] += sum;
    }
  }
  return gradient;
}

}  // namespace sixma::gpu::training
