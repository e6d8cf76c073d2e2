#include "kernels/cpu/conv1d.hpp"

#include <algorithm>
#include <utility>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/conv1d.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "kernels/cpu/sparse_rows-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

constexpr int kWidestVector = 16;

// Hands out scratch in aligned pieces, each with room for a scribbled vector.
class ScratchPieces {
 public:
  explicit ScratchPieces(ConvScratch scratch) : next_(scratch) {}
  float* floats(int size) { return std::exchange(next_.floats, next_.floats + room(size)); }
  std::int32_t* integers(int size) { return std::exchange(next_.integers, next_.integers + room(size)); }
  SparseVector list(int capacity) { return {floats(capacity), integers(capacity), 0}; }
  static int room(int size) { return (size / kWidestVector + 2) * kWidestVector; }

 private:
  ConvScratch next_;
};

// The weight gradient takes as many samples at once as keep their dy in the L1 cache.
int samples_at_once(const Conv1dShape& shape) {
  return std::max(1, 8500 / ((shape.length + shape.taps) * shape.out));
}

std::size_t scratch_size(const Conv1dShape& shape) {
  const int rows = samples_at_once(shape) * (shape.length + shape.taps) + shape.taps;
  return 2 * ScratchPieces::room(rows * shape.in) + ScratchPieces::room(rows * shape.out) +
         ScratchPieces::room(shape.weight_count());
}

// The inputs of one output row are consecutive rows of x, so their non-zeros are one slice of the sample's
// list.
void convolve(const Conv1dShape& shape, int left, int count, const float* x, const float* weights,
              const float* bias, float* y, ConvScratch scratch) {
  const int length = shape.length;
  const int tap_size = shape.in * shape.out;
  ScratchPieces pieces(scratch);
  SparseVector list = pieces.list(length * shape.in);
  std::int32_t* row_starts = pieces.integers(length + 1);
  for (int sample = 0; sample < count; ++sample) {
    list.size = row_starts[0] = 0;
    for (int p = 0; p < length; ++p, x += shape.in) {
      append_non_zeros(x, shape.in, p * tap_size, shape.out, list);
      row_starts[p + 1] = list.size;
    }
    for (int p = 0; p < length; ++p, y += shape.out) {
      const int first = p - left;
      const SparseVector inputs =
          list.slice(row_starts[std::max(first, 0)], row_starts[std::min(first + shape.taps, length)]);
      sum_rows({inputs, weights, -first * tap_size, bias, y, shape.relu}, shape.out);
    }
  }
}

// An input at position p meets consecutive rows of dy, last tap first. So with zero rows between samples, one
// channel's gradient is a sum of overlapping stretches of dy, one for each of that channel's non-zeros.
void weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy, float* dweights,
                     float* dbias, ConvScratch scratch) {
  constexpr int kChannelBits = 12;
  const auto [length, in, out, taps, in_pitch, relu] = shape;
  const int group = samples_at_once(shape);
  const int stride = length + taps - 1;
  const int capacity = group * length | 1;  // Odd, or the channels' lists would fall in the same cache sets.
  ScratchPieces pieces(scratch);
  SparseVector found = pieces.list(group * length * in);
  const SparseVector by_channel = pieces.list(capacity * in);
  std::int32_t* ends = pieces.integers(in);
  float* padded = pieces.floats(group * stride * out);
  float* sums = pieces.floats(shape.weight_count());
  std::fill_n(padded, group * stride * out, 0.0F);
  std::fill_n(sums, shape.weight_count(), 0.0F);
  std::fill_n(dbias, out, 0.0F);

  for (int first = 0; first < count; first += group) {
    found.size = 0;
    for (int sample = 0; sample < std::min(group, count - first); ++sample) {
      for (int row = sample * stride; row < sample * stride + length; ++row, x += in, dy += out) {
        append_non_zeros(x, in, row << kChannelBits, 1, found);
        float* HWY_RESTRICT copy = padded + (row + taps - 1 - shape.left_padding()) * out;
        for (int o = 0; o < out; ++o) dbias[o] += copy[o] = dy[o];
      }
    }
    for (int channel = 0; channel < in; ++channel) ends[channel] = channel * capacity;
    for (int k = 0; k < found.size; ++k) {
      const int key = found.keys[k];
      const int place = ends[key & ((1 << kChannelBits) - 1)]++;
      by_channel.values[place] = found.values[k];
      by_channel.keys[place] = (key >> kChannelBits) * out;
    }
    for (int channel = 0; channel < in; ++channel) {
      if (ends[channel] == channel * capacity) continue;
      float* sum = sums + channel * taps * out;
      sum_rows({by_channel.slice(channel * capacity, ends[channel]), padded, 0, sum, sum, false}, taps * out);
    }
  }
  for (int channel = 0; channel < in; ++channel) {
    for (int tap = taps - 1; tap >= 0; --tap, sums += out) {
      for (int o = 0; o < out; ++o) dweights[(tap * in + channel) * out + o] = sums[o];
    }
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(convolve);
HWY_EXPORT(weight_gradient);

std::size_t conv1d_scratch_size(const Conv1dShape& shape) { return HWY_STATIC_DISPATCH(scratch_size)(shape); }

void conv1d(const Conv1dShape& shape, int left, int count, const float* x, const float* weights,
            const float* bias, float* y, ConvScratch scratch) {
  HWY_DYNAMIC_DISPATCH(convolve)(shape, left, count, x, weights, bias, y, scratch);
}

void conv1d_weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy,
                            float* dweights, float* dbias, ConvScratch scratch) {
  HWY_DYNAMIC_DISPATCH(weight_gradient)(shape, count, x, dy, dweights, dbias, scratch);
}

}  // namespace sixma::cpu
#endif
