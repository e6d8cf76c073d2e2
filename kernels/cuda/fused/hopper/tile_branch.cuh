// The pieces of a branch's forward pass over a tile that scoring and training share.
#pragma once

#include "kernels/cuda/fused/hopper/tile.cuh"

namespace sixma::gpu {

template <ElementType Type>
struct TileBranch : Branch<Type> {
  // One chunk of the encoding of one position.
  __device__ __forceinline__ Cell encode(const EncodingShape& encoding, const BasePlanes& bases, int position,
                                         int chunk) const {
    Cell cell = this->features[this->kmer(encoding, {&bases}, position) * kInputChunks + chunk];
    static_assert(Branch<Type>::kDensityWord == 1);
    if (encoding.density && chunk == 0) cell.y |= this->density({&bases}, position);
    return cell;
  }

  // Queues, as one group, 64 rows of a convolution from `in` (chunk 0 of the first row), for as many output
  // channels as d holds, starting at `first_out`. A product is two chunks deep, so where the input has one
  // chunk and then zeros, it takes that chunk for two taps.
  template <class Conv, int Chunks = Conv::kIn / kChunk, int N>
  __device__ __forceinline__ void convolve(float (&d)[N], const Cell* in, int first_out = 0) const {
    constexpr int kTapCells = Conv::kOut / kChunk * Conv::kIn;
    constexpr int kPairedTaps = Chunks == 1 ? Conv::kTaps / 2 * 2 : 0;
    const Cell* rows = in - Conv::kTaps / 2;
    const Cell* weights = this->matrices + Conv::weight(0, 0, first_out) / kChunk;
    const std::uint64_t a = over_columns(rows);
    const std::uint64_t b = over_rows(weights, Conv::kIn);
    mma_begin();
#pragma unroll
    for (int tap = 0; tap < kPairedTaps; tap += 2) {
      mma<Type, 0, 1>(d, operand(rows, 1, 8) + tap, operand(weights, kTapCells, Conv::kIn) + tap * kTapCells,
                      tap > 0);
    }
#pragma unroll
    for (int tap = kPairedTaps; tap < Conv::kTaps; ++tap) {
#pragma unroll
      for (int k = 0; k < Conv::kIn; k += kMmaDepth)
        mma<Type, 0, 1>(d, a + tap + k / kChunk * kStoredRows, b + tap * kTapCells + k, tap + k > 0);
    }
    mma_commit();
  }

  // This thread's two sums in chunk j of `d` and its row h, with their biases.
  template <class Conv, int N>
  __device__ __forceinline__ float2 biased(const float (&d)[N], int j, int h, int first_out = 0) const {
    const float2 bias = this->template bias<Conv>(first_out / kChunk + j);
    return {d[4 * j + 2 * h] + bias.x, d[4 * j + 2 * h + 1] + bias.y};
  }

  // Rows between windows get the weights of the last position.
  __device__ __forceinline__ float2 dense_at_row(int chunk, int row) const {
    return this->dense(chunk, min(row % kWindowRows, kFusedWindowLength - 1));
  }
};

}  // namespace sixma::gpu
