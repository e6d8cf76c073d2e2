// An input at position p meets consecutive rows of dy, last tap first. So with zero rows between samples, one
// channel's gradient is a sum of overlapping stretches of dy, one for each of that channel's non-zeros.
#include <algorithm>
#include <bit>

#include "kernels/cpu/conv1d.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/conv1d_gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// As many samples go at once as keep their dy in the L1 cache.
int group_size(const Conv1dShape& shape) {
  return std::max(1, 8500 / ((shape.length + shape.taps) * shape.out));
}
int padded_rows(const Conv1dShape& shape) { return shape.length + shape.taps - 1; }
int mask_words(const Conv1dShape& shape) { return (shape.length + 63) / 64; }

struct Group {
  const Conv1dShape& shape;
  int samples;
  const float* x;
  const std::uint64_t* masks;  // [sample][word][channel]; a bit for each position.
  const float* padded_dy;
};

// Adds to one channel's [tap][out] sums, from `column` on, in as many blocks as fit. Returns the next column.
template <int Vectors, class D>
HWY_INLINE int add_blocks(D d, const Group& group, int channel, float* gradient, int column) {
  const auto [length, in, out, taps, in_pitch, relu] = group.shape;
  const int lanes = static_cast<int>(hn::Lanes(d));
  for (; column + Vectors * lanes <= taps * out; column += Vectors * lanes) {
    hn::Vec<D> sums[Vectors];
    for (int v = 0; v < Vectors; ++v) sums[v] = hn::LoadU(d, gradient + column + v * lanes);
    const std::uint64_t* mask = group.masks + channel;
    for (int sample = 0; sample < group.samples; ++sample) {
      for (int top = 0; top < length; top += 64, mask += in) {
        const float* x = group.x + (sample * length + top) * in + channel;
        const float* dy = group.padded_dy + (sample * padded_rows(group.shape) + top) * out + column;
        for (std::uint64_t bits = *mask; bits != 0; bits &= bits - 1) {
          const std::size_t p = std::countr_zero(bits);
          const auto value = hn::Set(d, x[p * in]);
          const float* row = dy + p * out;
          for (int v = 0; v < Vectors; ++v)
            sums[v] = hn::MulAdd(value, hn::LoadU(d, row + v * lanes), sums[v]);
        }
      }
    }
    for (int v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, gradient + column + v * lanes);
  }
  return column;
}

void add_channel(const Group& group, int channel, float* gradient) {
  const hn::ScalableTag<float> d;
  int column = group.shape.taps % 5 == 0 ? add_blocks<10>(d, group, channel, gradient, 0) : 0;
  column = add_blocks<12>(d, group, channel, gradient, column);
  column = add_blocks<6>(d, group, channel, gradient, column);
  column = add_blocks<1>(d, group, channel, gradient, column);
  add_blocks<1>(hn::CappedTag<float, 1>(), group, channel, gradient, column);
}

// Returns where the next sample's masks go.
std::uint64_t* mark_non_zeros(const Conv1dShape& shape, const float* x, std::uint64_t* HWY_RESTRICT masks) {
  const int in = shape.in;
  std::fill_n(masks, mask_words(shape) * in, 0);
  for (int p = 0; p < shape.length; ++p, x += in) {
    const std::uint64_t bit = std::uint64_t{1} << p % 64;
    for (int channel = 0; channel < in; ++channel) masks[p / 64 * in + channel] |= x[channel] != 0 ? bit : 0;
  }
  return masks + mask_words(shape) * in;
}

void weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy, float* dweights,
                     float* HWY_RESTRICT dbias, ConvScratch scratch) {
  const auto [length, in, out, taps, in_pitch, relu] = shape;
  float* sums = scratch.floats;  // [in][tap][out], last tap first.
  float* padded_dy = sums + shape.weight_count();
  std::fill_n(scratch.floats, conv1d_gradient_floats(shape), 0.0F);
  std::fill_n(dbias, out, 0.0F);
  for (int first = 0; first < count; first += group_size(shape)) {
    const Group group{shape, std::min(group_size(shape), count - first), x, scratch.masks, padded_dy};
    std::uint64_t* masks = scratch.masks;
    for (int sample = 0; sample < group.samples; ++sample, x += length * in) {
      masks = mark_non_zeros(shape, x, masks);
      float* HWY_RESTRICT row =
          padded_dy + (sample * padded_rows(shape) + taps - 1 - shape.left_padding()) * out;
      for (int p = 0; p < length; ++p, dy += out, row += out) {
        for (int o = 0; o < out; ++o) dbias[o] += row[o] = dy[o];
      }
    }
    for (int channel = 0; channel < in; ++channel) add_channel(group, channel, sums + channel * taps * out);
  }
  for (int channel = 0; channel < in; ++channel) {
    for (int tap = taps - 1; tap >= 0; --tap, sums += out)
      std::copy_n(sums, out, dweights + (tap * in + channel) * out);
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(weight_gradient);

std::size_t conv1d_gradient_masks(const Conv1dShape& shape) {
  return HWY_STATIC_DISPATCH(group_size)(shape) * HWY_STATIC_DISPATCH(mask_words)(shape) * shape.in;
}

std::size_t conv1d_gradient_floats(const Conv1dShape& shape) {
  return shape.weight_count() +
         HWY_STATIC_DISPATCH(group_size)(shape) * HWY_STATIC_DISPATCH(padded_rows)(shape) * shape.out;
}

void conv1d_weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy,
                            float* dweights, float* dbias, ConvScratch scratch) {
  HWY_DYNAMIC_DISPATCH(weight_gradient)(shape, count, x, dy, dweights, dbias, scratch);
}

}  // namespace sixma::cpu
#endif
