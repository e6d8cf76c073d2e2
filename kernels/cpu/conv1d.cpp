// Each non-zero input adds its weights to the sums of all the output rows that it reaches. Those sums stay in
// registers and shift along by one row at each position.
#include "kernels/cpu/conv1d.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/conv1d.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Vector registers left for sums: AVX-512 and NEON have 32, the rest 16.
constexpr int kSumRegisters = HWY_ARCH_ARM_A64 || HWY_TARGET <= HWY_AVX3 ? 24 : 12;

// Bit i is set where values[i] is not zero, for up to 64 values.
HWY_INLINE std::uint64_t non_zeros(const float* values, int count) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  std::uint64_t mask = 0;
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, values + i), hn::Zero(d)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << i;
  }
  for (; i < count; ++i) mask |= std::uint64_t{values[i] != 0} << i;
  return mask;
}

// One sample, some words of its input channels, and some consecutive taps, the first of which reads `left`
// positions back.
struct Sweep {
  const Conv1dShape& shape;
  const float* x;
  const std::uint64_t* masks;
  int first_word;
  int end_word;
  const float* weights;
  int left;
  const float* start;  // What the sums are added to: the bias, or the earlier sweeps' part of y.
  int start_pitch;
  float* y;
  bool relu;
};

template <int Taps, int Vectors, class D>
HWY_INLINE void add_input(D d, float input, const float* weights, int out,
                          hn::Vec<D> (&sums)[Taps][Vectors]) {
  const auto value = hn::Set(d, input);
#pragma GCC unroll 8
  for (int tap = 0; tap < Taps; ++tap, weights += out) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) {
      sums[tap][v] = hn::MulAdd(value, hn::LoadU(d, weights + v * hn::Lanes(d)), sums[tap][v]);
    }
  }
}

// Output channels from `column` on, Vectors vectors of them. At position p, sums[tap] is for row p + left -
// tap.
template <int Taps, int Vectors, class D>
HWY_NOINLINE void sweep_columns(D d, const Sweep sweep, int column) {
  const auto [length, in, out, taps, in_pitch, relu] = sweep.shape;
  const int words = (in + 63) / 64;
  const std::size_t channel_size = static_cast<std::size_t>(taps) * out;
  hn::Vec<D> sums[Taps][Vectors];
#pragma GCC unroll 8
  for (int tap = 0; tap < Taps; ++tap) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) sums[tap][v] = hn::Zero(d);
  }
  for (int finished = 1 - Taps, p = -sweep.left; finished < length; ++finished, ++p) {
    for (int word = sweep.first_word; p >= 0 && p < length && word < sweep.end_word; ++word) {
      const float* x = sweep.x + p * in + 64 * word;
      const float* weights = sweep.weights + 64 * word * channel_size + column;
      for (std::uint64_t bits = sweep.masks[p * words + word]; bits != 0; bits &= bits - 1) {
        const std::size_t channel = std::countr_zero(bits);
        add_input(d, x[channel], weights + channel * channel_size, out, sums);
      }
    }
    if (finished >= 0) {
      const float* start = sweep.start + finished * sweep.start_pitch + column;
      float* y = sweep.y + finished * out + column;
      const auto floor = hn::Set(d, sweep.relu ? 0.0F : -INFINITY);
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        const auto sum = hn::Add(sums[Taps - 1][v], hn::LoadU(d, start + v * hn::Lanes(d)));
        hn::StoreU(hn::Max(floor, sum), d, y + v * hn::Lanes(d));
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) {
#pragma GCC unroll 8
      for (int tap = Taps - 1; tap > 0; --tap) sums[tap][v] = sums[tap - 1][v];
      sums[0][v] = hn::Zero(d);
    }
  }
}

// Covers the output channels with the widest blocks that fit in the registers.
template <int Taps, int Vectors = 8>
void sweep_all(const Sweep& sweep, int column = 0) {
  if constexpr (Vectors == 0) {
    for (; column < sweep.shape.out; ++column)
      sweep_columns<Taps, 1>(hn::CappedTag<float, 1>(), sweep, column);
  } else {
    if constexpr (Taps * Vectors <= kSumRegisters) {
      const hn::ScalableTag<float> d;
      const int width = Vectors * static_cast<int>(hn::Lanes(d));
      for (; column + width <= sweep.shape.out; column += width)
        sweep_columns<Taps, Vectors>(d, sweep, column);
    }
    sweep_all<Taps, Vectors / 2>(sweep, column);
  }
}

// Every tap for some words of one sample's channels.
void sweep_words(const Conv1dPlan& plan, const float* x, int first_word, int end_word, float* y) {
  const Conv1dShape& shape = plan.shape;
  for (int tap = 0, group = 0; tap < shape.taps; tap += group) {
    group = shape.taps - tap >= 5 ? 5 : shape.taps - tap >= 3 ? 3 : 1;
    const bool first = first_word == 0 && tap == 0;
    const bool last = 64 * end_word >= shape.in && tap + group == shape.taps;
    const Sweep sweep{shape,
                      x,
                      plan.masks,
                      first_word,
                      end_word,
                      plan.weights + tap * shape.out,
                      plan.left - tap,
                      first ? plan.bias : y,
                      first ? 0 : shape.out,
                      y,
                      shape.relu && last};
    group == 5 ? sweep_all<5>(sweep) : group == 3 ? sweep_all<3>(sweep) : sweep_all<1>(sweep);
  }
}

void convolve(const Conv1dPlan& plan, int count, const float* x, float* y) {
  const auto [length, in, out, taps, in_pitch, relu] = plan.shape;
  const int words = (in + 63) / 64;
  const int step = plan.by_word ? 1 : words;
  for (int sample = 0; sample < count; ++sample, x += length * in, y += length * out) {
    std::uint64_t* mask = plan.masks;
    for (int p = 0; p < length; ++p) {
      for (int word = 0; word < in / 64; ++word) *mask++ = non_zeros(x + p * in + 64 * word, 64);
      if (in % 64 != 0) *mask++ = non_zeros(x + p * in + in / 64 * 64, in % 64);
    }
    for (int word = 0; word < words; word += step) sweep_words(plan, x, word, word + step, y);
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(convolve);

std::size_t conv1d_masks(const Conv1dShape& shape) { return shape.length * ((shape.in + 63) / 64); }

void conv1d(const Conv1dPlan& plan, int count, const float* x, float* y) {
  HWY_DYNAMIC_DISPATCH(convolve)(plan, count, x, y);
}

}  // namespace sixma::cpu
#endif
