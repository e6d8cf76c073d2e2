// A slab is one branch's parameters in the order that the fused kernels read them: first the three
// convolutions' matrices, which the tensor cores take at 16 bits, then the vectors, which stay fp32.
#pragma once

#include "kernels/host_device.hpp"

namespace sixma::gpu {

inline constexpr int kFusedWindowLength = 41;
inline constexpr int kFusedBranches = 4;

// Channels come in chunks of eight, the width of a tensor core's block.
inline constexpr int kChunk = 8;

// Weights are [tap][out / 8][in][8] from `Weights` among the matrices; biases start at `Bias` among the
// vectors.
template <int Index, int Taps, int In, int Out, int Weights, int Bias>
struct SlabConv {
  static constexpr int kIndex = Index;
  static constexpr int kTaps = Taps;
  static constexpr int kIn = In;
  static constexpr int kOut = Out;
  static constexpr int kBias = Bias;
  static constexpr int kWeightsEnd = Weights + Taps * In * Out;
  static constexpr int kBiasEnd = Bias + Out;

  SIXMA_HOST_DEVICE static constexpr int weight(int tap, int in, int out) {
    return Weights + ((tap * (Out / kChunk) + out / kChunk) * In + in) * kChunk + out % kChunk;
  }
};

// Every encoding is padded to 16 channels, the depth of one tensor-core product.
using Conv1 = SlabConv<0, 5, 16, 128, 0, 0>;
using Conv2 = SlabConv<1, 3, 128, 64, Conv1::kWeightsEnd, Conv1::kBiasEnd>;
using Conv3 = SlabConv<2, 3, 64, 32, Conv2::kWeightsEnd, Conv2::kBiasEnd>;
inline constexpr int kMatrices = Conv3::kWeightsEnd;

// Among the vectors, the dense layer's weights are [channel / 8][position][8].
SIXMA_HOST_DEVICE constexpr int dense_weight(int position, int channel) {
  return Conv3::kBiasEnd + (channel / kChunk * kFusedWindowLength + position) * kChunk + channel % kChunk;
}

inline constexpr int kDenseBias = Conv3::kBiasEnd + kFusedWindowLength * Conv3::kOut;
inline constexpr int kCoordinatorWeight = kDenseBias + 1;  // The one for this branch's confidence.
inline constexpr int kCoordinatorBias = kDenseBias + 2;    // In the first branch's slab only.
inline constexpr int kVectors = kDenseBias + kChunk;
inline constexpr int kSlab = kMatrices + kVectors;
static_assert(kSlab % kChunk == 0, "slabs are copied 16 bytes at a time");

// A branch's encoding is a table of [k-mer][channel].
inline constexpr int kFeatureRows = 16;
inline constexpr int kFeatures = kFeatureRows * Conv1::kIn;
inline constexpr int kDensityChannel = 3;

}  // namespace sixma::gpu
