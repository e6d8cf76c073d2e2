// The 20-mers by which two windows count as copies of each other. Stored sketches depend on these keys.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/packed_window.hpp"

namespace sixma {

inline constexpr int kOverlapBases = 20;
inline constexpr int kKeyBits = 2 * kOverlapBases;

// A window shorter than 20 bases is its own single k-mer.
inline int kmers_in(int length) { return std::max(1, length - kOverlapBases + 1); }

// Spreads k-mers evenly over the 40-bit numbers. It is one-to-one, so equal keys are equal k-mers.
inline std::uint64_t scramble_kmer(std::uint64_t kmer) {
  constexpr std::uint64_t kMask = (std::uint64_t{1} << kKeyBits) - 1;
  kmer = kmer * 0x9e3779b97fU & kMask;
  return (kmer ^ kmer >> kOverlapBases) * 0xbf58476d1dU & kMask;
}

// Calls visit(start, key) for each k-mer in turn. A k-mer and its reverse complement have one key.
void for_each_kmer(PackedWindow window, int length, auto&& visit) {
  const int k = std::min(length, kOverlapBases);
  const std::uint64_t mask = (std::uint64_t{1} << 2 * k) - 1;
  std::uint64_t forward = 0;
  std::uint64_t reverse = 0;
  for (int p = 0; p < length; ++p) {
    const std::uint64_t base = window.base(p);
    forward = (forward << 2 | base) & mask;
    reverse = reverse >> 2 | (base ^ 1) << 2 * (k - 1);
    if (p + 1 >= k) visit(p + 1 - k, scramble_kmer(std::min(forward, reverse)));
  }
}

}  // namespace sixma
