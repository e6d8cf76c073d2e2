#include "model/cnn/branch_features.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "engine/devices.hpp"
#include "engine/workers.hpp"
#include "kernels/cpu/pointwise.hpp"
#include "model/cnn/branch.hpp"

namespace sixma {
namespace {

constexpr int kBatch = 32;
constexpr int kMostTaps = 8;

// Turns the last convolution into one of a single tap, whose outputs are the old taps' products side by side.
// The middle tap, which is always inside the window, takes the bias.
void spread_last_taps(BranchLayout& branch, std::vector<float>& parameters) {
  const Conv1dShape conv = branch.convs.back();
  const LinearOffsets old = branch.conv_offsets.back();
  const Conv1dShape spread{.length = conv.length, .in = conv.in, .out = conv.taps * conv.out, .taps = 1};
  const LinearOffsets offsets{parameters.size(), parameters.size() + spread.weight_count()};
  parameters.resize(offsets.bias + spread.out);
  for (int tap = 0; tap < conv.taps; ++tap) {
    for (int in = 0; in < conv.in; ++in) {
      std::copy_n(&parameters[old.weights + (tap * conv.in + in) * conv.out], conv.out,
                  &parameters[offsets.weights + in * spread.out + tap * conv.out]);
    }
  }
  std::copy_n(&parameters[old.bias], conv.out, &parameters[offsets.bias + conv.left_padding() * conv.out]);
  branch.convs.back() = spread;
  branch.conv_offsets.back() = offsets;
}

}  // namespace

int reach_of(const BranchLayout& branch) {
  int reach = 0;
  for (const Conv1dShape& conv : branch.convs) reach += conv.left_padding();
  return reach;
}

BranchFeatures::BranchFeatures(const BranchLayout& branch, std::span<const float> parameters)
    : reach_(reach_of(branch) - branch.convs.back().left_padding()),
      taps_(branch.convs.back().taps),
      channels_(branch.convs.back().out) {
  Backend& host = cpu_backend();
  const int positions = 2 * reach_ + 1;
  for (int position = 0; position < positions; ++position) {
    const int bases = std::min(position, positions - 1 - position) + reach_ + branch.encoding.kmer;
    places_.push_back({bases, DeviceArray<float>(host, count_kmers(bases) * taps_ * channels_)});
  }

  BranchLayout layout = branch;
  std::vector<float> values(parameters.begin(), parameters.end());
  for (Conv1dShape& conv : layout.convs) conv.length = positions;
  spread_last_taps(layout, values);
  const int length = places_[reach_].bases;
  Workers<ConvStack> stacks(host, [&] {
    auto stack = std::make_unique<ConvStack>(LayerSetup{host, ElementType::kFloat32, kBatch}, layout, 0);
    stack->load(values.data());
    return stack;
  });
  stacks.share_out(count_kmers(length), kBatch,
                   [&](std::size_t first, std::size_t /*count*/, ConvStack& stack) {
                     std::array<BasePlanes, kBatch> windows;
                     for (int i = 0; i < kBatch; ++i) windows[i] = kmer_numbered(first + i, length);
                     const auto* products =
                         static_cast<const float*>(stack.forward({{windows.data(), kBatch, length}, kBatch}));
                     for (int i = 0; i < kBatch; ++i)
                       keep_products(windows[i], products + i * positions * taps_ * channels_);
                   });
}

// Of the windows that agree on what a position sees, only the one that is otherwise all A writes its row.
void BranchFeatures::keep_products(BasePlanes window, const float* products) {
  for (int position = 0; position < std::ssize(places_); ++position) {
    const Place& place = places_[position];
    const int start = std::max(0, position - reach_);
    const std::uint64_t seen = ((std::uint64_t{1} << place.bases) - 1) << start;
    if (((window.low | window.high) & ~seen) != 0) continue;
    for (int tap = 0; tap < taps_; ++tap)
      std::copy_n(products + (position * taps_ + tap) * channels_, channels_, row(place, window, start, tap));
  }
}

float* BranchFeatures::row(const Place& place, BasePlanes window, int start, int tap) const {
  return place.products.data() +
         (tap * count_kmers(place.bases) + kmer_at(window, start, place.bases)) * channels_;
}

void BranchFeatures::write(BasePlanes window, int positions, int position, float* features) const {
  std::array<const float*, kMostTaps> rows;
  int count = 0;
  for (int tap = 0; tap < taps_; ++tap) {
    const int input = position + tap - taps_ / 2;
    if (input < 0 || input >= positions) continue;
    const Place& place = places_[std::min(input, reach_) + std::max(0, input + reach_ + 1 - positions)];
    rows.at(count++) = row(place, window, std::max(0, input - reach_), tap);
  }
  cpu::relu_of_sum(channels_, std::span(rows).first(count), features);
}

}  // namespace sixma
