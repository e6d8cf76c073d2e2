// The forward pass of one tile, from packed bases to each row's share of the branch's logit.
#pragma once

#include "kernels/cuda/fused/hopper/train_state.cuh"
#include "kernels/dropout_mask.hpp"

namespace sixma::gpu::training {

// One thread a cell: warpgroup g writes chunk g.
__device__ __forceinline__ void encode_tile(const Worker& me, const TileSpan& tile,
                                            const EncodingShape& encoding) {
  static_assert(kInputChunks == kThreads / kGroupThreads);
  const unsigned row = threadIdx.x % kGroupThreads;
  Cell cell = {};
  if (tile.holds(row, me.positions)) {
    const BasePlanes bases = me.memory.windows[tile.first_staged + row / kWindowRows];
    cell = me.memory.weights.encode(encoding, bases, row % kWindowRows, me.group);
  }
  *me.memory.work.input.at(me.group, row) = cell;
}

// Bias, ReLU and dropout on a finished product; sink(chunk, h, pair) takes the results. One word of draws
// serves this thread's pairs in two neighbouring chunks, as dropout_keeps lays them out. A row that holds no
// position keeps nothing, and so stays zero.
template <class Conv, int N, class Sink>
__device__ __forceinline__ void activate(const Worker& me, const TileSpan& tile, float (&d)[N], int first_out,
                                         Sink sink) {
  std::uint32_t keep_bytes[2];
  std::uint32_t streams[2];
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    keep_bytes[h] = tile.holds(me.row(h), me.positions) ? me.keep * 0x01010101U : 0;
    streams[h] = dropout_stream(me.dropout_key, tile.first_sample + me.row(h) / kWindowRows,
                                3 * me.branch + Conv::kIndex);
  }
  settle(d);
#pragma unroll
  for (int even = 0; even < N / 4; even += 2) {
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      const int word =
          me.row(h) % kWindowRows * (Conv::kOut / 4) + quad_lane() + (first_out + kChunk * even) / 4;
      const std::uint32_t kept = dropout_draws(streams[h], word) + keep_bytes[h];  // In each byte's top bit.
#pragma unroll
      for (int odd = 0; odd < 2; ++odd) {
        const float2 sums = me.memory.weights.biased<Conv>(d, even + odd, h, first_out);
        const std::uint32_t pair = pack_relu<kType>(sums.x * me.dropout_scale, sums.y * me.dropout_scale);
        sink(first_out / kChunk + even + odd, h, pair & pair_mask(kept, 2 * odd, 2 * odd + 1));
      }
    }
  }
}

// A whole layer, 64 output channels at a time.
template <class Conv>
__device__ __forceinline__ void hidden_layer(const Worker& me, const TileSpan& tile, Tile<Conv::kIn>& in,
                                             Tile<Conv::kOut>& out) {
#pragma unroll
  for (int first_out = 0; first_out < Conv::kOut; first_out += 64) {
    float d[32];
    me.memory.weights.convolve<Conv>(d, in.at(0, me.group_row()), first_out);
    mma_wait<0>();
    activate<Conv>(me, tile, d, first_out,
                   [&](int chunk, int h, std::uint32_t pair) { own_pair(out.at(chunk, me.row(h))) = pair; });
  }
}

// Layer 3 and the dense layer. The four lanes that share a row each send its logit to one of the four blocks.
__device__ __forceinline__ void last_layer(const Worker& me, const TileSpan& tile, LastActivations& h3) {
  float d[16];
  me.memory.weights.convolve<Conv3>(d, me.memory.work.h2.at(0, me.group_row()));
  mma_wait<0>();
  float logits[2] = {};
  activate<Conv3>(me, tile, d, 0, [&](int chunk, int h, std::uint32_t pair) {
    h3[chunk][h] = pair;
    const float2 dense = me.memory.weights.dense_at_row(chunk, me.row(h));
    logits[h] += unpack(pair).x * dense.x + unpack(pair).y * dense.y;
  });
  static_assert(kFusedBranches == 4);
#pragma unroll
  for (int h = 0; h < 2; ++h)
    in_block(quad_lane(), me.memory.row_logits[tile.parity][me.branch][me.row(h)]) =
        sum_lanes<1, 2>(logits[h]);
}

}  // namespace sixma::gpu::training
