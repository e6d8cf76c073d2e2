// A stretch of genome and the sites to score in it, as host and device code both read them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/host_device.hpp"
#include "kernels/packed_window.hpp"

namespace sixma {

enum class Strand : std::uint8_t { kPlus, kMinus };

struct SiteCall {
  std::uint32_t offset = 0;  // In the stretch.
  Strand strand = Strand::kPlus;
  float score = 0;

  bool operator==(const SiteCall&) const = default;
};

SIXMA_HOST_DEVICE inline std::uint64_t reverse_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __brevll(bits);
#else
  bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
  bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
  bits = (bits >> 4 & 0x0F0F0F0F0F0F0F0F) | (bits & 0x0F0F0F0F0F0F0F0F) << 4;
  return __builtin_bswap64(bits);
#endif
}

// Three arrays of `word_count` words, in host or device memory; bit p of word w is about offset 64 w + p.
// A stretch may hold parts of many contigs. A wanted site's window is all A, C, G and T, lies in one contig,
// and ends before the last word, which is padding. No offset is wanted on both strands.
struct PackedStretch {
  const BasePlanes* bases = nullptr;
  const std::uint64_t* plus_sites = nullptr;
  const std::uint64_t* minus_sites = nullptr;
  std::size_t word_count = 0;
  int window_length = 0;

  SIXMA_HOST_DEVICE std::uint64_t sites(std::size_t word) const {
    return plus_sites[word] | minus_sites[word];
  }

  // Of a wanted site.
  SIXMA_HOST_DEVICE Strand strand(std::uint32_t offset) const {
    return (minus_sites[offset / 64] >> offset % 64 & 1) != 0 ? Strand::kMinus : Strand::kPlus;
  }

  // The 1 to 64 bases from `first` on, reverse-complemented for the minus strand. The other bits are zero.
  SIXMA_HOST_DEVICE BasePlanes read(std::uint32_t first, int count, Strand on) const {
    const BasePlanes& left = bases[first / 64];
    const BasePlanes& right = bases[first / 64 + 1];
    const std::uint32_t shift = first % 64;
    // In two steps, as a shift by 64 is undefined.
    const std::uint64_t low = left.low >> shift | right.low << 1 << (63 - shift);
    const std::uint64_t high = left.high >> shift | right.high << 1 << (63 - shift);
    const int spare = 64 - count;
    if (on == Strand::kMinus) return {reverse_bits(~low) >> spare, reverse_bits(high) >> spare};
    return {low << spare >> spare, high << spare >> spare};
  }

  // Writes the words_for(window_length) words of the window around `offset`, as strand `on` reads it.
  SIXMA_HOST_DEVICE void cut_window(std::uint32_t offset, Strand on, BasePlanes* window) const {
    const std::uint32_t start = offset - window_length / 2;
    for (int done = 0; done < window_length; done += 64) {
      const int count = window_length - done < 64 ? window_length - done : 64;
      window[done / 64] =
          read(start + (on == Strand::kPlus ? done : window_length - done - count), count, on);
    }
  }
};

}  // namespace sixma
