// One branch's logits in fp16. A block keeps the weights in shared memory. Its warpgroups each take their own
// tiles, so that one's arithmetic overlaps another's tensor-core work.
#include <algorithm>

#include "kernels/cuda/fused/hopper/tile_branch.cuh"

namespace sixma::gpu {
namespace {

constexpr int kGroups = 3;
constexpr int kThreads = kGroups * kGroupThreads;
constexpr int kParts = kTileRows / kGroupRows;

using Weights = TileBranch<kFusedScoringType>;

// What one warpgroup works in. Rows between windows are never written, so they stay zero.
struct Scratch {
  Tile<Conv1::kIn> input;
  Tile<Conv1::kOut> hidden;  // Layer 2 overwrites layer 1.
  float row_logits[kTileRows];
};

struct Memory {
  Weights weights;
  Scratch scratch[kGroups];
};

// A thread's place.
struct Scorer {
  const Weights& weights;
  Scratch& scratch;
  int group;
  unsigned thread;  // In the warpgroup.
  int positions;

  __device__ int row(int part, int h) const { return kGroupRows * part + upper_row(thread) + 8 * h; }

  __device__ void publish() const {
    fence_for_mma();
    sync_group(group);
  }
};

// One thread a row.
template <int Chunks>
__device__ __forceinline__ void encode_tile(const Scorer& me, const EncodingShape& encoding,
                                            const BasePlanes& bases) {
  const int position = me.thread % kWindowRows;
  if (position >= me.positions) return;
#pragma unroll
  for (int chunk = 0; chunk < Chunks; ++chunk)
    *me.scratch.input.at(chunk, me.thread) = me.weights.encode(encoding, bases, position, chunk);
}

// Returns when the tile's sums are in d.
template <class Conv, int Chunks = Conv::kIn / kChunk, int N, class Input>
__device__ __forceinline__ void convolve_tile(const Scorer& me, float (&d)[kParts][N], Input& in,
                                              int first_out = 0) {
#pragma unroll
  for (int part = 0; part < kParts; ++part)
    me.weights.convolve<Conv, Chunks>(d[part], in.at(0, kGroupRows * part), first_out);
  mma_wait<0>();
#pragma unroll
  for (auto& sums : d) settle(sums);
}

// Bias and ReLU for 64 channels.
template <class Conv>
__device__ __forceinline__ void store_hidden(const Scorer& me, const float (&d)[kParts][32],
                                             int first_out = 0) {
#pragma unroll
  for (int i = 0; i < 2 * kParts; ++i) {
    const int row = me.row(i / 2, i % 2);
    if (row % kWindowRows >= me.positions) continue;
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const float2 sums = me.weights.biased<Conv>(d[i / 2], j, i % 2, first_out);
      own_pair(me.scratch.hidden.at(first_out / kChunk + j, row)) =
          pack_relu<kFusedScoringType>(sums.x, sums.y);
    }
  }
}

// Layer 3's bias and ReLU, and each row's share of the dense layer, all in fp32.
__device__ __forceinline__ void store_row_logits(const Scorer& me, const float (&d)[kParts][16]) {
#pragma unroll
  for (int i = 0; i < 2 * kParts; ++i) {
    const int row = me.row(i / 2, i % 2);
    float logit = 0;
#pragma unroll
    for (int j = 0; j < Conv3::kOut / kChunk; ++j) {
      const float2 sums = me.weights.biased<Conv3>(d[i / 2], j, i % 2);
      const float2 dense = me.weights.dense_at_row(j, row);
      logit += fmaxf(sums.x, 0) * dense.x + fmaxf(sums.y, 0) * dense.y;
    }
    logit = sum_lanes<1, 2>(logit);
    if (quad_lane() == 0) me.scratch.row_logits[row] = logit;
  }
}

// One warp a window.
__device__ __forceinline__ void store_logits(const Scorer& me, int first, int count, Matrix logits) {
  const int window = me.thread / kWarp;
  if (window >= kTileWindows || first + window >= count) return;
  const float* rows = me.scratch.row_logits + window * kWindowRows;
  const float sum = sum_lanes(rows[lane()] + (lane() + kWarp < me.positions ? rows[lane() + kWarp] : 0));
  if (lane() == 0) logits.at(first + window, 0) = sum + me.weights.vectors[kDenseBias];
}

// windows, logits: [count]. A tile's places past the end repeat the last window.
template <int Chunks>
__global__ void __launch_bounds__(kThreads, 1)
    branch_logits(const __grid_constant__ FusedNetwork network, int branch, const BasePlanes* windows,
                  int count, Matrix logits) {
  auto& memory = shared_memory<Memory>();
  memory.weights.load<kThreads>(network, branch);
  fill_with_zeros<kThreads>(memory.scratch);
  fence_for_mma();
  __syncthreads();

  const EncodingShape encoding = network.encodings[branch];
  const int group = warpgroup();
  const Scorer me{memory.weights, memory.scratch[group], group, threadIdx.x % kGroupThreads,
                  encoding.positions(kFusedWindowLength)};
  const int window = me.thread / kWindowRows;
  const int stride = gridDim.x * kGroups * kTileWindows;
  int first = (blockIdx.x * kGroups + group) * kTileWindows;
  for (BasePlanes bases = windows[min(first + window, count - 1)]; first < count; first += stride) {
    encode_tile<Chunks>(me, encoding, bases);
    bases = windows[min(first + stride + window, count - 1)];  // It arrives while this tile is scored.
    me.publish();

    float d[kParts][32];
#pragma unroll
    for (int first_out = 0; first_out < Conv1::kOut; first_out += 64) {
      convolve_tile<Conv1, Chunks>(me, d, me.scratch.input, first_out);
      store_hidden<Conv1>(me, d, first_out);
    }
    me.publish();

    convolve_tile<Conv2>(me, d, me.scratch.hidden);
    sync_group(group);  // Other warps' products may still be reading layer 1.
    store_hidden<Conv2>(me, d);
    me.publish();

    float d3[kParts][16];
    convolve_tile<Conv3>(me, d3, me.scratch.hidden);
    store_row_logits(me, d3);
    sync_group(group);
    store_logits(me, first, count, logits);
  }
}

}  // namespace

void queue_hopper_logits(cudaStream_t stream, int multiprocessors, const FusedNetwork& network, int branch,
                         WindowSpan windows, Matrix logits) {
  const auto kernel = is_narrow(network.encodings[branch]) ? branch_logits<1> : branch_logits<kInputChunks>;
  allow_shared_memory(kernel, sizeof(Memory));
  const unsigned blocks =
      std::min<unsigned>(multiprocessors, divide_up(windows.count, kGroups * kTileWindows));
  launch(kernel, {blocks, kThreads, sizeof(Memory)}, stream, network, branch, windows.words,
         static_cast<int>(windows.count), logits);
}

}  // namespace sixma::gpu
