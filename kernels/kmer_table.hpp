// A branch whose encoding is local, as an exact look-up. Its last convolution at one position sees one k-mer,
// so its logit is a sum with one term for each k-mer of the window.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/host_device.hpp"
#include "kernels/packed_window.hpp"

namespace sixma {

// Branches with the same k share a table, so that one cache line serves them both.
inline constexpr int kMostTableBranches = 2;

// The number of the k-mer at `start`: its high bits, then its low bits.
SIXMA_HOST_DEVICE inline std::uint32_t kmer_at(BasePlanes bases, int start, int k) {
  const std::uint64_t mask = (std::uint64_t{1} << k) - 1;
  return static_cast<std::uint32_t>((bases.high >> start & mask) << k | (bases.low >> start & mask));
}

constexpr std::size_t count_kmers(int k) { return std::size_t{1} << 2 * k; }

// The inverse of kmer_at.
constexpr BasePlanes kmer_numbered(std::size_t number, int k) {
  return {number & ((std::size_t{1} << k) - 1), number >> k};
}

// Column c is for the k-mer that starts at base c. The first and last columns also hold the terms of the
// positions that see a window's end, and the first the bias.
struct KmerTable {
  float* terms = nullptr;  // [4^k][column][branch]
  int k = 0;
  int columns = 0;
  int branches = 0;

  SIXMA_HOST_DEVICE float* cell(std::uint32_t kmer, int column) const {
    return terms + (static_cast<std::size_t>(kmer) * columns + column) * branches;
  }

  // Writes the window's logit for each branch, `pitch` apart.
  SIXMA_HOST_DEVICE void look_up(BasePlanes window, float* logits, int pitch) const {
    static_assert(kMostTableBranches == 2);
    float first = 0;
    float last = 0;
    for (int column = 0; column < columns; ++column) {
      const float* found = cell(kmer_at(window, column, k), column);
      first += found[0];
      last += found[branches - 1];
    }
    logits[0] = first;
    logits[static_cast<std::size_t>(branches - 1) * pitch] = last;
  }
};

}  // namespace sixma
