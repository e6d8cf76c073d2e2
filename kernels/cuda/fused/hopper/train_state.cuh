// What the stages of the fused training step share. A block is two warpgroups on one branch; of a tile's
// activations, the first computes rows 0 to 63 and the second the rest.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cuda/fused/hopper/tile_branch.cuh"

namespace sixma::gpu::training {

inline constexpr ElementType kType = kFusedTrainingType;
inline constexpr int kThreads = 2 * kGroupThreads;
inline constexpr int kLastChunks = Conv3::kOut / kChunk;

// Windows are fetched from global memory this many at a time.
inline constexpr int kStagedWindows = 64 * kTileWindows;
static_assert(kStagedWindows <= kThreads);

// Sums over a block's windows. The first three are gradients, in the slab's order.
enum Scalar { kDenseBiasSum, kCoordinatorWeightSum, kCoordinatorBiasSum, kLossSum, kScalars };

// All zero at first. The g tiles are the loss's gradients before each layer's ReLU.
struct Work {
  Tile<Conv1::kIn> input;
  Tile<Conv1::kOut> h1;
  Tile<Conv2::kOut> h2;
  Tile<Conv3::kOut> g3;
  Tile<Conv2::kOut> g2;
  Tile<Conv1::kOut> g1;
  float dense_gradient[kLastChunks][kTileRows][kChunk];
  float scalars[kScalars];
};

struct Memory {
  TileBranch<kType> weights;
  Work work;
  Cell ones[kMmaDepth];
  // Written by all four blocks. Tiles alternate between the two, as a block may be one tile ahead.
  float row_logits[2][kFusedBranches][kTileRows];
  BasePlanes windows[kStagedWindows];
  std::uint8_t labels[kStagedWindows];
};
static_assert(sizeof(Memory) <= 227 * 1024, "the most that a block can have");

// What stays the same for a thread during a step.
struct Worker {
  Memory& memory;
  int branch;
  int group;
  int positions;
  std::uint32_t dropout_key;
  std::uint32_t keep;
  float dropout_scale;

  __device__ int row(int h) const { return upper_row(threadIdx.x) + 8 * h; }
  __device__ int group_row() const { return kGroupRows * group; }
};

// The windows in the tile.
struct TileSpan {
  int first_sample;  // In the batch.
  int first_staged;  // In Memory::windows.
  int count;
  int parity;

  __device__ bool holds(int row, int positions) const {
    return row / kWindowRows < count && row % kWindowRows < positions;
  }
};

// This thread's bf16 pairs of layer 3's output, which never reaches shared memory: [chunk][h].
using LastActivations = std::uint32_t[kLastChunks][2];

__device__ __forceinline__ float2 unpack(std::uint32_t pair) {
  static_assert(kType == ElementType::kBfloat16);
  return {__uint_as_float(pair << 16), __uint_as_float(pair & 0xffff0000)};
}

// Makes the block's stores visible to its threads and its tensor cores.
__device__ __forceinline__ void publish() {
  fence_for_mma();
  __syncthreads();
}

}  // namespace sixma::gpu::training
