// DNA windows at two bits a base, as host and device code both read them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "kernels/host_device.hpp"

namespace sixma {

// A base's code is its place here: the channel order of the published weights. The complement is code ^ 1.
inline constexpr char kBaseLetters[] = "ATGC";

// 64 bases. Bit p of `low` and of `high` make base p's code. Bits past a window's end are zero.
struct alignas(16) BasePlanes {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

SIXMA_HOST_DEVICE constexpr int words_for(int bases) { return (bases + 63) / 64; }

SIXMA_HOST_DEVICE inline int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

struct PackedWindow {
  const BasePlanes* words;

  SIXMA_HOST_DEVICE int base(int position) const {
    const BasePlanes& word = words[position / 64];
    return static_cast<int>((word.low >> position % 64 & 1) | (word.high >> position % 64 & 1) << 1);
  }

  SIXMA_HOST_DEVICE int dimer(int position) const { return 4 * base(position) + base(position + 1); }

  // The share of bases 0..position that equal the one at `position`.
  SIXMA_HOST_DEVICE float density(int position) const {
    const int code = base(position);
    int equal = 0;
    for (int w = 0; w <= position / 64; ++w) {
      const std::uint64_t same =
          (code & 1 ? words[w].low : ~words[w].low) & (code & 2 ? words[w].high : ~words[w].high);
      equal += count_bits(w < position / 64 ? same : same << (63 - position % 64));
    }
    return static_cast<float>(equal) / static_cast<float>(position + 1);
  }
};

// `count` windows of `length` bases, each words_for(length) words, in host or device memory.
struct WindowSpan {
  const BasePlanes* words = nullptr;
  std::size_t count = 0;
  int length = 0;

  SIXMA_HOST_DEVICE PackedWindow operator[](std::size_t i) const { return {words + i * words_for(length)}; }
  SIXMA_HOST_DEVICE std::size_t word_count() const { return count * words_for(length); }
  SIXMA_HOST_DEVICE WindowSpan slice(std::size_t first, std::size_t size) const {
    return {(*this)[first].words, size, length};
  }
};

}  // namespace sixma
