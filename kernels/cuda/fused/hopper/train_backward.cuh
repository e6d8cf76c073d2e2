// The backward pass of one tile. Each weight gradient runs on the tensor cores while the threads finish the
// data gradient queued before it. Race checkers do not see what the tensor cores read, so a barrier may be
// needed even where they find nothing without it.
#pragma once

#include "kernels/cuda/fused/hopper/train_coordinator.cuh"
#include "kernels/cuda/fused/hopper/train_state.cuh"

namespace sixma::gpu::training {

// Sums over all of a block's tiles. They stay in registers, as products whose rows and columns are:
struct ConvGradients {
  float w1[kInputChunks][4 * Conv1::kTaps] = {};  // 64 outputs a warpgroup; [tap][8 inputs].
  float w2[Conv2::kTaps][32] = {};                // 64 inputs a warpgroup; all outputs.
  float w3[Conv3::kTaps][8] = {};                 // All inputs; 16 outputs a warpgroup.
  float b1[4] = {};                               // 64 outputs a warpgroup; eight equal columns.
  float b23[4] = {};                              // The same, with layer 2 in one and layer 3 in the other.
};

// A stored activation is positive just where ReLU and dropout both passed it, so no mask is kept.
__device__ __forceinline__ std::uint32_t gate(std::uint32_t activations, float low, float high) {
  return pack<kType>(low, high) & pair_mask((activations & 0x7fff7fff) + 0x7fff7fff, 1, 3);
}

// Queues d += left^T * right over the tile's rows.
template <int N>
__device__ __forceinline__ void accumulate(float (&d)[N], std::uint64_t left, std::uint64_t right,
                                           int right_step = kMmaDepth) {
#pragma unroll
  for (int k = 0; k < kTileRows / kMmaDepth; ++k)
    mma<kType, 1, 1>(d, left + kMmaDepth * k, right + right_step * k, true);
}

// Queues, as one group, this warpgroup's rows of the gradient at 64 input channels of a convolution.
template <class Conv>
__device__ __forceinline__ void convolve_back(const Worker& me, float (&d)[32], Tile<Conv::kOut>& gradient,
                                              int first_in) {
  const std::uint64_t a = over_columns(gradient.at(0, me.group_row() - Conv::kTaps / 2));
  const std::uint64_t b =
      over_columns(me.memory.weights.matrices + Conv::weight(0, first_in, 0) / kChunk, Conv::kIn);
  constexpr int kChunks = Conv::kOut / kChunk;
  mma_begin();
#pragma unroll
  for (int tap = 0; tap < Conv::kTaps; ++tap) {
#pragma unroll
    for (int k = 0; k < kChunks; k += kMmaDepth / kChunk) {
      mma<kType, 0, 0>(d, a + (Conv::kTaps - 1 - tap) + k * kStoredRows, b + (tap * kChunks + k) * Conv::kIn,
                       tap + k > 0);
    }
  }
  mma_commit();
}

// Takes a finished convolve_back through dropout and ReLU.
template <int Channels>
__device__ __forceinline__ void activate_back(const Worker& me, float (&d)[32], Tile<Channels>& activations,
                                              Tile<Channels>& gradient, int first_in) {
  settle(d);
#pragma unroll
  for (int j = 0; j < 8; ++j) {
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      const int chunk = first_in / kChunk + j;
      own_pair(gradient.at(chunk, me.row(h))) =
          gate(own_pair(activations.at(chunk, me.row(h))), d[4 * j + 2 * h] * me.dropout_scale,
               d[4 * j + 2 * h + 1] * me.dropout_scale);
    }
  }
}

// Adds to the dense layer's gradient, row by row, and writes g3. `lane_gradient` is from coordinate().
__device__ __forceinline__ void dense_backward(const Worker& me, const LastActivations& h3,
                                               float lane_gradient) {
  Work& work = me.memory.work;
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const int row = me.row(h);
    const float g = __shfl_sync(kAllLanes, lane_gradient, lane_for(row / kWindowRows, me.branch));
#pragma unroll
    for (int chunk = 0; chunk < kLastChunks; ++chunk) {
      float2& sum = reinterpret_cast<float2*>(work.dense_gradient[chunk][row])[quad_lane()];
      sum = {sum.x + g * unpack(h3[chunk][h]).x, sum.y + g * unpack(h3[chunk][h]).y};
      const float2 dense = me.memory.weights.dense_at_row(chunk, row);
      own_pair(work.g3.at(chunk, row)) =
          gate(h3[chunk][h], g * me.dropout_scale * dense.x, g * me.dropout_scale * dense.y);
    }
  }
}

// Writes g2, and leaves the weight gradient running.
__device__ __forceinline__ void conv3_backward(const Worker& me, ConvGradients& sums) {
  Work& work = me.memory.work;
  float d[32];
  convolve_back<Conv3>(me, d, work.g3, 0);
#pragma unroll
  for (int tap = 0; tap < Conv3::kTaps; ++tap)
    accumulate(sums.w3[tap], over_rows(work.h2.at(0, tap - 1)), over_rows(work.g3.at(2 * me.group, 0)));
  mma_commit();
  mma_wait<1>();
  activate_back(me, d, work.h2, work.g2, 0);
}

// Writes g1 in two halves, and leaves the weight gradient running: tap 0 behind the first half, and taps 1
// and 2 behind the second.
__device__ __forceinline__ void conv2_backward(const Worker& me, ConvGradients& sums) {
  Work& work = me.memory.work;
  const std::uint64_t h1 = over_rows(work.h1.at(8 * me.group, -1));
  const std::uint64_t g2 = over_rows(work.g2.at(0, 0));
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    float d[32];
    convolve_back<Conv2>(me, d, work.g2, 64 * half);
    accumulate(sums.w2[half], h1 + half, g2);
    if (half == 1) accumulate(sums.w2[2], h1 + 2, g2);
    mma_commit();
    mma_wait<1>();
    activate_back(me, d, work.h1, work.g1, 64 * half);
  }
}

// Layer 1's weight gradient and all bias gradients. Returns when this warp has no product left running.
__device__ __forceinline__ void conv1_backward(const Worker& me, ConvGradients& sums) {
  Work& work = me.memory.work;
  const std::uint64_t g1 = over_rows(work.g1.at(8 * me.group, 0));
  const std::uint64_t ones = over_rows(me.memory.ones, 0);
  mma_begin();
  // An outer stride of one cell makes the five taps five blocks of columns.
#pragma unroll
  for (int chunk = 0; chunk < kInputChunks; ++chunk)
    accumulate(sums.w1[chunk], g1, over_rows(work.input.at(chunk, -kHalo), 1));
  // A bias gradient is a product with ones. Past g3's 32 channels this reads g2, for rows that are ignored.
  static_assert(offsetof(Work, g2) == offsetof(Work, g3) + sizeof(Work::g3));
  accumulate(sums.b1, g1, ones, 0);
  accumulate(sums.b23, over_rows(me.group == 0 ? work.g2.at(0, 0) : work.g3.at(0, 0)), ones, 0);
  mma_commit();
  mma_wait<0>();
}

}  // namespace sixma::gpu::training
