// One branch in a block's shared memory, as every fused kernel keeps it.
#pragma once

#include "kernels/cuda/fused/fused.hpp"
#include "kernels/cuda/fused/instructions.cuh"
#include "kernels/cuda/launch.cuh"

namespace sixma::gpu {

using Cell = uint4;  // One chunk of 16-bit values.

inline constexpr int kMmaDepth = 16;
inline constexpr int kInputChunks = Conv1::kIn / kChunk;

// Of each chunk of a product's row, a thread holds the two columns from 2 * quad_lane().
__device__ __forceinline__ int quad_lane() { return static_cast<int>(threadIdx.x % 4); }

__device__ __forceinline__ std::uint32_t& own_pair(Cell* cell) {
  return reinterpret_cast<std::uint32_t*>(cell)[quad_lane()];
}
__device__ __forceinline__ std::uint32_t own_pair(const Cell* cell) {
  return reinterpret_cast<const std::uint32_t*>(cell)[quad_lane()];
}
__device__ __forceinline__ float2 own_pair(const float* chunk) {
  return reinterpret_cast<const float2*>(chunk)[quad_lane()];
}

// Layer 1 skips the chunk that an encoding leaves empty, so scorers are compiled for both widths.
inline bool is_narrow(const EncodingShape& encoding) { return encoding.channels <= kChunk; }

template <ElementType Type>
struct Branch {
  Cell matrices[kMatrices / kChunk];
  Cell features[kFeatureRows * kInputChunks];
  float vectors[kVectors];

  // By all threads of the block, who then need a fence and a barrier.
  template <int Threads>
  __device__ __forceinline__ void load(const FusedNetwork& network, int branch) {
    const Cell* rounded = static_cast<const Cell*>(network.rounded_slabs) + branch * (kSlab / kChunk);
    constexpr int kCells = kMatrices / kChunk;
#pragma unroll
    for (int i = 0; i < kCells; i += Threads) {
      if (kCells % Threads == 0 || i + threadIdx.x < kCells)
        matrices[i + threadIdx.x] = rounded[i + threadIdx.x];
    }
    for (int i = threadIdx.x; i < kVectors; i += Threads)
      vectors[i] = network.slabs[branch * kSlab + kMatrices + i];
    if (threadIdx.x < kFeatures / kChunk)
      features[threadIdx.x] =
          static_cast<const Cell*>(network.features)[branch * (kFeatures / kChunk) + threadIdx.x];
  }

  // A position's row of `features`, and the density as it joins word kDensityWord of that row's first cell.
  static constexpr int kDensityWord = kDensityChannel / 2;
  __device__ static int kmer(const EncodingShape& encoding, PackedWindow window, int position) {
    return encoding.kmer == 1 ? window.base(position) : window.dimer(position);
  }
  __device__ static std::uint32_t density(PackedWindow window, int position) {
    static_assert(kDensityChannel % 2 == 1);
    return pack<Type>(0, window.density(position));
  }

  // This thread's two biases in a chunk of a convolution's output.
  template <class Conv>
  __device__ __forceinline__ float2 bias(int chunk) const {
    return own_pair(vectors + Conv::kBias + kChunk * chunk);
  }

  // This thread's two weights of the dense layer.
  __device__ __forceinline__ float2 dense(int chunk, int position) const {
    return own_pair(vectors + dense_weight(position, kChunk * chunk));
  }
};

}  // namespace sixma::gpu
