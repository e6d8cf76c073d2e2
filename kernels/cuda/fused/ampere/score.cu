// One branch's logits in fp16, for cards whose 99 KB of shared memory hold the weights and little else.
//
// So activations stay in registers. The rows of a product are 16 different windows at one position, and a
// warp slides along them. A convolution's taps are then whole fragments from neighbouring positions, and one
// layer's sums, packed, are the next layer's operand. Warps exchange nothing and never wait for each other.
#include <algorithm>
#include <type_traits>

#include "kernels/cuda/fused/branch.cuh"

namespace sixma::gpu {
namespace {

constexpr int kWarps = kBlock / kWarp;
constexpr int kWarpWindows = 16;
// Positions taken at once. With one, fetching weights from shared memory would be slower than using them.
constexpr int kStep = 2;

using Weights = Branch<kFusedScoringType>;
static_assert(kFusedScoringType == ElementType::kFloat16 && sizeof(Weights) <= 99 * 1024);

// A thread's share of one chunk of channels: two of them, in each of its two windows.
using Fragment = std::uint32_t[2];
using Sums = float[4];

// Something for each chunk, at the positions that a convolution has under its taps during one step.
template <class Item, int Taps, int Chunks>
struct Sliding {
  Item at[Taps - 1 + kStep][Chunks] = {};

  __device__ __forceinline__ Item& newest(int i, int chunk) { return at[Taps - 1 + i][chunk]; }

  // The newest become zero.
  __device__ __forceinline__ void slide() {
#pragma unroll
    for (int i = 0; i < Taps - 1 + kStep; ++i) {
#pragma unroll
      for (int k = 0; k < Chunks * kSize; ++k)
        at[i][k / kSize][k % kSize] = i < Taps - 1 ? at[i + kStep][k / kSize][k % kSize] : 0;
    }
  }

  static constexpr int kSize = std::extent_v<Item>;
};

// One tap's weights from two chunks of inputs, starting at `in`, to two chunks of outputs, starting at `out`:
// b[2j + i] is from input chunk i to output chunk j.
template <class Conv>
__device__ __forceinline__ void load_weights(std::uint32_t (&b)[4], const Weights& weights, int tap, int in,
                                             int out) {
  const Cell* own_row = weights.matrices + lane() % 16 + lane() / 16 * Conv::kIn;
  load_blocks(b, own_row + Conv::weight(tap, 0, 0) / kChunk + out * Conv::kIn + in * kChunk);
}

// Writes d[i][j], the output at the step's position i in chunk `chunk` + j, with its bias.
template <class Conv, int Chunks>
__device__ __forceinline__ void convolve(Sums (&d)[kStep][2], const Weights& weights,
                                         const Sliding<Fragment, Conv::kTaps, Chunks>& in, int chunk) {
#pragma unroll
  for (int k = 0; k < 2 * kStep; ++k) {
    const float2 bias = weights.bias<Conv>(chunk + k % 2);
    Sums& sums = d[k / 2][k % 2];
    sums[0] = sums[2] = bias.x;
    sums[1] = sums[3] = bias.y;
  }
#pragma unroll
  for (int tap = 0; tap < Conv::kTaps; ++tap) {
#pragma unroll
    for (int from = 0; from < Chunks; from += 2) {
      std::uint32_t b[4];
      load_weights<Conv>(b, weights, tap, from, chunk);
#pragma unroll
      for (int k = 0; k < 2 * kStep; ++k) {
        const Fragment* a = in.at[k / 2 + tap] + from;
        if constexpr (Chunks == 1) {
          warp_mma(d[k / 2][k % 2], a[0], b[k % 2 * 2]);
        } else {
          warp_mma(d[k / 2][k % 2], a[0], b[k % 2 * 2], a[1], b[k % 2 * 2 + 1]);
        }
      }
    }
  }
}

template <int Chunks>
using Input = Sliding<Fragment, Conv1::kTaps, Chunks>;
using Sums2 = Sliding<Sums, Conv2::kTaps, Conv2::kOut / kChunk>;
using Hidden2 = Sliding<Fragment, Conv3::kTaps, Conv3::kIn / kChunk>;

// A thread's part in scoring its warp's windows. Each method makes the kStep positions from `first`.
struct Scorer {
  const Weights& weights;
  EncodingShape encoding;
  const BasePlanes* window;  // Of its two, the one that it reads: the first in even lanes.

  __device__ int positions() const { return encoding.positions(kFusedWindowLength); }

  // All ones inside the window, and zero in its padding.
  __device__ std::uint32_t mask(int position) const {
    return position >= 0 && position < positions() ? ~0U : 0;
  }

  // For look-ups whose result is masked.
  __device__ static int clamped(int position) {
    return static_cast<int>(min(static_cast<unsigned>(position), kFusedWindowLength - 1U));
  }

  __device__ __forceinline__ void activate(Fragment& out, const Sums& sums, int position) const {
#pragma unroll
    for (int h = 0; h < 2; ++h)
      out[h] = pack_relu<kFusedScoringType>(sums[2 * h], sums[2 * h + 1]) & mask(position);
  }

  // Four lanes share two windows, so each reads one of them at one position and tells the others.
  template <int Chunks>
  __device__ __forceinline__ void encode(int first, Input<Chunks>& input) const {
    static_assert(2 * kStep == 4);
    const int position = clamped(first + quad_lane() / 2);
    const std::uint32_t own = Weights::kmer(encoding, {window}, position) |
                              (encoding.density ? Weights::density({window}, position) : 0);
    input.slide();
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const std::uint32_t told = __shfl_sync(kAllLanes, own, k, 4);
#pragma unroll
      for (int chunk = 0; chunk < Chunks; ++chunk) {
        std::uint32_t pair = own_pair(weights.features + told % kFeatureRows * kInputChunks + chunk);
        if (chunk == 0 && quad_lane() == Weights::kDensityWord) pair |= told & 0xffff0000;
        input.newest(k / 2, chunk)[k % 2] = pair & mask(first + k / 2);
      }
    }
  }

  // Layer 1 is too wide to keep, so each piece of it goes straight into the sums of layer 2 that it reaches.
  template <int Chunks>
  __device__ __forceinline__ void first_layer(int first, const Input<Chunks>& input, Sums2& sums) const {
    sums.slide();
#pragma unroll 1
    for (int chunk = 0; chunk < Conv1::kOut / kChunk; chunk += 2) {
      Sums d[kStep][2];
      convolve<Conv1>(d, weights, input, chunk);
      Fragment a[kStep][2];
#pragma unroll
      for (int k = 0; k < 2 * kStep; ++k) activate(a[k / 2][k % 2], d[k / 2][k % 2], first + k / 2);
#pragma unroll
      for (int tap = 0; tap < Conv2::kTaps; ++tap) {
#pragma unroll
        for (int out = 0; out < Conv2::kOut / kChunk; out += 2) {
          std::uint32_t b[4];
          load_weights<Conv2>(b, weights, tap, chunk, out);
#pragma unroll
          for (int k = 0; k < 2 * kStep; ++k) {
            warp_mma(sums.at[k / 2 + Conv2::kTaps - 1 - tap][out + k % 2], a[k / 2][0], b[k % 2 * 2],
                     a[k / 2][1], b[k % 2 * 2 + 1]);
          }
        }
      }
    }
  }

  // The oldest sums have had all their taps.
  __device__ __forceinline__ void second_layer(int first, const Sums2& sums, Hidden2& hidden) const {
    hidden.slide();
#pragma unroll
    for (int k = 0; k < kStep * Conv2::kOut / kChunk; ++k) {
      const int i = k % kStep;
      const int chunk = k / kStep;
      const Sums& d = sums.at[i][chunk];
      const float2 bias = weights.bias<Conv2>(chunk);
      activate(hidden.newest(i, chunk), {d[0] + bias.x, d[1] + bias.y, d[2] + bias.x, d[3] + bias.y},
               first + i);
    }
  }

  // Layer 3, and then its ReLU and the dense layer in fp32.
  __device__ __forceinline__ void last_layer(int first, const Hidden2& hidden, float (&logits)[2]) const {
#pragma unroll 1
    for (int chunk = 0; chunk < Conv3::kOut / kChunk; chunk += 2) {
      Sums d[kStep][2];
      convolve<Conv3>(d, weights, hidden, chunk);
#pragma unroll
      for (int k = 0; k < 2 * kStep; ++k) {
        const Sums& sums = d[k / 2][k % 2];
        const float2 dense = weights.dense(chunk + k % 2, clamped(first + k / 2));
#pragma unroll
        for (int h = 0; h < 2; ++h) {
          const float share = fmaxf(sums[2 * h], 0) * dense.x + fmaxf(sums[2 * h + 1], 0) * dense.y;
          logits[h] += mask(first + k / 2) != 0 ? share : 0;
        }
      }
    }
  }

  // Each layer runs behind its input by the positions that it looks ahead.
  template <int Chunks>
  __device__ __forceinline__ void add_logits(float (&logits)[2]) const {
    static_assert(Conv1::kTaps / 2 == kStep && Conv2::kTaps == 3 && Conv3::kTaps == 3);
    Input<Chunks> input;
    Sums2 sums;
    Hidden2 hidden;
    encode(0, input);
#pragma unroll 1
    for (int first = 0; first - 2 < positions(); first += kStep) {
      encode(first + 2, input);
      first_layer(first, input, sums);
      second_layer(first - 1, sums, hidden);
      last_layer(first - 2, hidden, logits);
    }
  }
};

// windows, logits: [count]. A warp's places past the end repeat the last window. Neighbouring groups of
// windows go to different blocks, so that a small job still uses every multiprocessor.
template <int Chunks>
__global__ void __launch_bounds__(kBlock, 1)
    branch_logits(const __grid_constant__ FusedNetwork network, int branch, const BasePlanes* windows,
                  int count, Matrix logits) {
  auto& weights = shared_memory<Weights>();
  weights.load<kBlock>(network, branch);
  __syncthreads();

  // The shuffle tells the compiler that a warp agrees on it, and so never diverges.
  const unsigned warp = __shfl_sync(kAllLanes, threadIdx.x / kWarp, 0);
  for (int first = (warp * gridDim.x + blockIdx.x) * kWarpWindows; first < count;
       first += gridDim.x * kWarps * kWarpWindows) {
    const int row = first + lane() / 4 + 8 * (lane() % 2);
    const Scorer me{weights, network.encodings[branch], windows + min(row, count - 1)};
    float shares[2] = {};
    me.add_logits<Chunks>(shares);
    const float upper = sum_lanes<1, 2>(shares[0]);
    const float lower = sum_lanes<1, 2>(shares[1]);
    if (quad_lane() < 2 && row < count)
      logits.at(row, 0) = (quad_lane() == 0 ? upper : lower) + weights.vectors[kDenseBias];
  }
}

}  // namespace

void queue_ampere_logits(cudaStream_t stream, int multiprocessors, const FusedNetwork& network, int branch,
                         WindowSpan windows, Matrix logits) {
  const auto kernel = is_narrow(network.encodings[branch]) ? branch_logits<1> : branch_logits<kInputChunks>;
  allow_shared_memory(kernel, sizeof(Weights));
  const unsigned blocks = std::min<unsigned>(multiprocessors, divide_up(windows.count, kWarpWindows));
  launch(kernel, {blocks, kBlock, sizeof(Weights)}, stream, network, branch, windows.words,
         static_cast<int>(windows.count), logits);
}

}  // namespace sixma::gpu
