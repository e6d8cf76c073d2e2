// One branch in a block's shared memory, and the pieces of its forward pass that scoring and training share.
#pragma once

#include "kernels/cuda/fused/fused.hpp"
#include "kernels/cuda/fused/tile.cuh"

namespace sixma::gpu {

inline constexpr int kInputChunks = Conv1::kIn / kChunk;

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

  // One chunk of the encoding of one position.
  __device__ __forceinline__ Cell encode(const EncodingShape& encoding, const BasePlanes& bases, int position,
                                         int chunk) const {
    const PackedWindow window{&bases};
    Cell cell =
        features[(encoding.kmer == 1 ? window.base(position) : window.dimer(position)) * kInputChunks +
                 chunk];
    static_assert(kDensityChannel == 3, "the high half of a cell's second word");
    if (encoding.density && chunk == 0) cell.y |= pack<Type>(0, window.density(position));
    return cell;
  }

  // Queues, as one group, 64 rows of a convolution from `in` (chunk 0 of the first row), for as many output
  // channels as d holds, starting at `first_out`.
  template <class Conv, int N>
  __device__ __forceinline__ void convolve(float (&d)[N], const Cell* in, int first_out = 0) const {
    const std::uint64_t a = over_columns(in - Conv::kTaps / 2);
    const std::uint64_t b = over_rows(matrices + Conv::weight(0, 0, first_out) / kChunk, Conv::kIn);
    mma_begin();
#pragma unroll
    for (int tap = 0; tap < Conv::kTaps; ++tap) {
#pragma unroll
      for (int k = 0; k < Conv::kIn; k += kMmaDepth) {
        mma<Type, 0, 1>(d, a + tap + k / kChunk * kStoredRows,
                        b + tap * (Conv::kOut / kChunk) * Conv::kIn + k, tap + k > 0);
      }
    }
    mma_commit();
  }

  // This thread's two sums in chunk j of `d` and its row h, with their biases.
  template <class Conv, int N>
  __device__ __forceinline__ float2 biased(const float (&d)[N], int j, int h, int first_out = 0) const {
    const float2 bias = own_pair(vectors + Conv::kBias + first_out + kChunk * j);
    return {d[4 * j + 2 * h] + bias.x, d[4 * j + 2 * h + 1] + bias.y};
  }

  // This thread's two dense weights. Rows between windows get those of the last position.
  __device__ __forceinline__ float2 dense(int chunk, int row) const {
    return own_pair(vectors + dense_weight(min(row % kWindowRows, kFusedWindowLength - 1), kChunk * chunk));
  }
};

}  // namespace sixma::gpu
