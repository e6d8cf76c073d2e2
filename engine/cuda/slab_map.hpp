// Between a CNN's flat parameters and the slabs of the fused kernels.
#pragma once

#include <span>
#include <vector>

#include "engine/fused_cnn.hpp"

namespace sixma::gpu {

// Whether the network is the published one, or some of its branches, with encodings that the kernels can
// make.
bool fits_slabs(const CnnLayout& layout);

// For each flat parameter, its place in [branch][kSlab], or kNoPlace if the layout does not name it.
inline constexpr int kNoPlace = -1;
std::vector<int> slab_places(const CnnLayout& layout);

// Padding is zero.
std::vector<float> to_slabs(const CnnLayout& layout, std::span<const float> flat);
std::vector<float> from_slabs(const CnnLayout& layout, std::span<const float> slabs);

// [branch][kFeatures], zero in padding and in a density channel.
std::vector<float> feature_tables(const CnnLayout& layout);

}  // namespace sixma::gpu
