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

// Samples that use a block of weights while it is in the L1 cache.
constexpr int kSweepSamples = 4;

// Vector registers left for sums: AVX-512 and NEON have 32, the rest 16.
constexpr int kSumRegisters = HWY_ARCH_ARM_A64 || HWY_TARGET <= HWY_AVX3 ? 24 : 12;

// Bit i is set where values[i] is not zero, for up to 64 values.
HWY_INLINE std::uint64_t non_zeros(const float* values, int count) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  std::uint64_t mask = 0;
  int i = 0;
#pragma GCC unroll 4
  for (; i + lanes <= count; i += lanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, values + i), hn::Zero(d)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << i;
  }
  for (; i < count; ++i) mask |= std::uint64_t{values[i] != 0} << i;
  return mask;
}

// A few samples, some words of their input channels, and some consecutive taps, the first of which reads
// `left` positions back. The pointers are at the first of those words and taps.
struct Sweep {
  const Conv1dShape& shape;
  int samples;
  const float* x;
  const std::uint64_t* masks;
  int words;
  const float* weights;
  int left;
  const float* bias;  // If null, the sums are added to the earlier sweeps' part of y.
  float* y;
  bool relu;
};

template <int Taps, int Vectors, class D>
HWY_INLINE void add_inputs(D d, std::uint64_t mask, const float* x, const float* weights, std::size_t out,
                           std::size_t channel_size, hn::Vec<D> (&sums)[Taps][Vectors]) {
  for (; mask != 0; mask &= mask - 1) {
    const std::size_t channel = std::countr_zero(mask);
    const auto value = hn::Set(d, x[channel]);
    const float* row = weights + channel * channel_size;
#pragma GCC unroll 8
    for (int tap = 0; tap < Taps; ++tap) {
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v)
        sums[tap][v] = hn::MulAdd(value, hn::LoadU(d, row + tap * out + v * hn::Lanes(d)), sums[tap][v]);
    }
  }
}

// Moves the sums along by some rows, and starts as many new ones.
template <int Rows, int Taps, int Vectors, class D>
HWY_INLINE void shift(D d, hn::Vec<D> (&sums)[Taps][Vectors]) {
#pragma GCC unroll 8
  for (int v = 0; v < Vectors; ++v) {
#pragma GCC unroll 8
    for (int tap = Taps - 1; tap >= 0; --tap) sums[tap][v] = tap >= Rows ? sums[tap - Rows][v] : hn::Zero(d);
  }
}

// Output channels from `column` on, Vectors vectors of them. At position p, sums[tap] is for row p + left -
// tap. Each position ends in a mispredicted branch, so the work between two positions is kept short: hence
// OneWord, and Out, the number of output channels, or 0 for any.
template <int Taps, int Vectors, bool OneWord, int Out, class D>
HWY_NOINLINE void sweep_columns(D d, const Sweep sweep, int column) {
  const std::ptrdiff_t length = sweep.shape.length;
  const std::ptrdiff_t in = sweep.shape.in;
  const std::ptrdiff_t out = Out > 0 ? Out : sweep.shape.out;
  const std::ptrdiff_t channel_size = (Out > 0 ? Taps : sweep.shape.taps) * out;
  const std::ptrdiff_t mask_pitch = (in + 63) / 64;
  const std::ptrdiff_t start_pitch = sweep.bias != nullptr ? 0 : out;
  const float* weights = sweep.weights + column;
  const auto floor = hn::Set(d, sweep.relu ? 0.0F : -INFINITY);
  float* y = sweep.y + column;
  const float* start = sweep.bias != nullptr ? sweep.bias + column : y;
  for (int sample = 0; sample < sweep.samples; ++sample) {
    hn::Vec<D> sums[Taps][Vectors];
    shift<Taps>(d, sums);
    const std::ptrdiff_t first = sample * length + std::max(0, -sweep.left);
    const float* x = sweep.x + first * in;
    const std::uint64_t* masks = sweep.masks + first * mask_pitch;
    const std::ptrdiff_t first_finished = Taps - 1 - sweep.left;
    for (std::ptrdiff_t p = -sweep.left; p < first_finished + length; ++p) {
      if (static_cast<std::size_t>(p) < static_cast<std::size_t>(length)) {
        for (int word = 0; word < (OneWord ? 1 : sweep.words); ++word)
          add_inputs(d, masks[word], x + 64 * word, weights + 64 * word * channel_size, out, channel_size,
                     sums);
        x += in;
        masks += mask_pitch;
      }
      if (p >= first_finished) {
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) {
          const auto sum = hn::Add(sums[Taps - 1][v], hn::LoadU(d, start + v * hn::Lanes(d)));
          hn::StoreU(hn::Max(floor, sum), d, y + v * hn::Lanes(d));
        }
        start += start_pitch;
        y += out;
      }
      shift<1>(d, sums);
    }
  }
}

// The published layers get code of their own.
template <int Taps, int Vectors, class D>
void sweep_block(D d, const Sweep& sweep, int column) {
  const int out = sweep.shape.taps == Taps ? sweep.shape.out : 0;
  if (sweep.words > 1) return sweep_columns<Taps, Vectors, false, 0>(d, sweep, column);
  if constexpr (Taps > 1 && Vectors > 1) {
    if (out == 128) return sweep_columns<Taps, Vectors, true, 128>(d, sweep, column);
  }
  if constexpr (Taps == 3 && Vectors > 1) {
    if (out == 64) return sweep_columns<Taps, Vectors, true, 64>(d, sweep, column);
    if (out == 32) return sweep_columns<Taps, Vectors, true, 32>(d, sweep, column);
  }
  sweep_columns<Taps, Vectors, true, 0>(d, sweep, column);
}

// Covers the output channels with the widest blocks that fit in the registers.
template <int Taps, int Vectors = 8>
void sweep_all(const Sweep& sweep, int column = 0) {
  if constexpr (Vectors == 0) {
    for (; column < sweep.shape.out; ++column)
      sweep_columns<Taps, 1, false, 0>(hn::CappedTag<float, 1>(), sweep, column);
  } else {
    if constexpr (Taps * Vectors <= kSumRegisters) {
      const hn::ScalableTag<float> d;
      const int width = Vectors * static_cast<int>(hn::Lanes(d));
      for (; column + width <= sweep.shape.out; column += width) sweep_block<Taps, Vectors>(d, sweep, column);
    }
    sweep_all<Taps, Vectors / 2>(sweep, column);
  }
}

// Every tap for some words of a few samples' channels.
void sweep_words(const Conv1dPlan& plan, int samples, const float* x, int first_word, int words, float* y) {
  const Conv1dShape& shape = plan.shape;
  for (int tap = 0, group = 0; tap < shape.taps; tap += group) {
    group = shape.taps - tap >= 5 ? 5 : shape.taps - tap >= 3 ? 3 : 1;
    const bool first = first_word == 0 && tap == 0;
    const bool last = 64 * (first_word + words) >= shape.in && tap + group == shape.taps;
    const Sweep sweep{.shape = shape,
                      .samples = samples,
                      .x = x + 64 * first_word,
                      .masks = plan.masks + first_word,
                      .words = words,
                      .weights = plan.weights + (64 * first_word * shape.taps + tap) * shape.out,
                      .left = plan.left - tap,
                      .bias = first ? plan.bias : nullptr,
                      .y = y,
                      .relu = shape.relu && last};
    group == 5 ? sweep_all<5>(sweep) : group == 3 ? sweep_all<3>(sweep) : sweep_all<1>(sweep);
  }
}

void convolve(const Conv1dPlan& plan, int count, const float* x, float* y) {
  const auto [length, in, out, taps, in_pitch, relu] = plan.shape;
  const int words = (in + 63) / 64;
  const int step = plan.by_word ? 1 : words;
  for (int first = 0; first < count; first += kSweepSamples) {
    const int samples = std::min(kSweepSamples, count - first);
    std::uint64_t* mask = plan.masks;
    for (const float* row = x; row < x + samples * length * in; row += in) {
      for (int word = 0; word < in / 64; ++word) *mask++ = non_zeros(row + 64 * word, 64);
      if (in % 64 != 0) *mask++ = non_zeros(row + in / 64 * 64, in % 64);
    }
    for (int word = 0; word < words; word += step) sweep_words(plan, samples, x, word, step, y);
    x += samples * length * in;
    y += samples * length * out;
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(convolve);

std::size_t conv1d_masks(const Conv1dShape& shape) {
  return HWY_STATIC_DISPATCH(kSweepSamples) * shape.length * ((shape.in + 63) / 64);
}

void conv1d(const Conv1dPlan& plan, int count, const float* x, float* y) {
  HWY_DYNAMIC_DISPATCH(convolve)(plan, count, x, y);
}

}  // namespace sixma::cpu
#endif
