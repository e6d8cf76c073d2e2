#include "engine/cuda/slab_map.hpp"

#include <algorithm>

#include "kernels/cuda/fused/slab.hpp"

namespace sixma::gpu {
namespace {

template <class Conv>
bool fits(const BranchLayout& branch, int in) {
  const Conv1dShape& shape = branch.convs[Conv::kIndex];
  return shape.taps == Conv::kTaps && shape.in == in && in <= Conv::kIn && shape.out == Conv::kOut &&
         shape.relu;
}

bool fits(const BranchLayout& branch) {
  const EncodingShape& encoding = branch.encoding;
  return (!encoding.density || encoding.channels == kDensityChannel + 1) &&
         fits<Conv1>(branch, encoding.channels) && fits<Conv2>(branch, Conv1::kOut) &&
         fits<Conv3>(branch, Conv2::kOut);
}

template <class Conv>
void place_conv(const BranchLayout& branch, int slab, std::vector<int>& places) {
  const LinearOffsets& offsets = branch.conv_offsets[Conv::kIndex];
  std::size_t flat = offsets.weights;
  for (int tap = 0; tap < Conv::kTaps; ++tap) {
    for (int in = 0; in < branch.convs[Conv::kIndex].in; ++in)
      for (int out = 0; out < Conv::kOut; ++out) places.at(flat++) = slab + Conv::weight(tap, in, out);
  }
  for (int out = 0; out < Conv::kOut; ++out)
    places.at(offsets.bias + out) = slab + kMatrices + Conv::kBias + out;
}

void place_dense(const BranchLayout& branch, int slab, std::vector<int>& places) {
  std::size_t flat = branch.dense.weights;
  for (int position = 0; position < branch.encoding.positions(kFusedWindowLength); ++position) {
    for (int channel = 0; channel < Conv3::kOut; ++channel)
      places.at(flat++) = slab + kMatrices + dense_weight(position, channel);
  }
  places.at(branch.dense.bias) = slab + kMatrices + kDenseBias;
}

}  // namespace

bool fits_slabs(const CnnLayout& layout) {
  return layout.window_length == kFusedWindowLength && layout.branches.size() <= kFusedBranches &&
         std::ranges::all_of(layout.branches, [](const BranchLayout& branch) { return fits(branch); });
}

std::vector<int> slab_places(const CnnLayout& layout) {
  std::vector<int> places(layout.parameter_count, kNoPlace);
  for (int b = 0; b < std::ssize(layout.branches); ++b) {
    const BranchLayout& branch = layout.branches[b];
    place_conv<Conv1>(branch, b * kSlab, places);
    place_conv<Conv2>(branch, b * kSlab, places);
    place_conv<Conv3>(branch, b * kSlab, places);
    place_dense(branch, b * kSlab, places);
    places.at(layout.coordinator.weights + b) = b * kSlab + kMatrices + kCoordinatorWeight;
  }
  places.at(layout.coordinator.bias) = kMatrices + kCoordinatorBias;
  return places;
}

std::vector<float> to_slabs(const CnnLayout& layout, std::span<const float> flat) {
  const std::vector<int> places = slab_places(layout);
  std::vector<float> slabs(layout.branches.size() * kSlab);
  for (std::size_t i = 0; i < places.size(); ++i)
    if (places[i] != kNoPlace) slabs[places[i]] = flat[i];
  return slabs;
}

std::vector<float> from_slabs(const CnnLayout& layout, std::span<const float> slabs) {
  std::vector<float> flat(layout.parameter_count);
  std::ranges::transform(slab_places(layout), flat.begin(),
                         [&](int place) { return place == kNoPlace ? 0 : slabs[place]; });
  return flat;
}

std::vector<float> feature_tables(const CnnLayout& layout) {
  std::vector<float> tables(layout.branches.size() * kFeatures);
  for (std::size_t b = 0; b < layout.branches.size(); ++b) {
    const BranchLayout& branch = layout.branches[b];
    const int channels = branch.encoding.channels;
    for (int kmer = 0; kmer < 1 << 2 * branch.encoding.kmer; ++kmer) {
      for (int channel = 0; channel < channels - (branch.encoding.density ? 1 : 0); ++channel)
        tables[b * kFeatures + kmer * Conv1::kIn + channel] = branch.table.at(kmer * channels + channel);
    }
  }
  return tables;
}

}  // namespace sixma::gpu
