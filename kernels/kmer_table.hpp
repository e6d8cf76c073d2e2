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

// Column c is for the k-mer that starts at base c. The first and last columns also hold the terms of the
// positions that see a window's end, and the first the bias.
struct KmerTable {
  float* terms = nullptr;  // [4^k][column][branch]
  int k = 0;
  int columns = 0;
  int branches = 0;

  SIXMA_HOST_DEVICE std::size_t rows() const { return std::size_t{1} << 2 * k; }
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

// What one forward pass over runs of 64 bases adds to one branch of a table.
struct TableFill {
  KmerTable table;
  int branch = 0;
  const BasePlanes* runs = nullptr;
  int kmers = 0;  // The runs' first this many, all different.
  // [run][run_positions][pitch], starting at the position that sees the first k-mer: its term in each column.
  const float* terms = nullptr;
  int run_positions = 0;
  int pitch = 0;
  // By (k - 1)-mer: the sum over the positions that see the window's start, and its end.
  const float* starts = nullptr;
  const float* ends = nullptr;

  SIXMA_HOST_DEVICE int run_kmers() const { return 65 - table.k; }

  // Writes every `step`th column, from `column` on, of the `index`th k-mer.
  SIXMA_HOST_DEVICE void write(int index, int column, int step) const {
    const int run = index / run_kmers();
    const int start = index % run_kmers();
    const std::uint32_t kmer = kmer_at(runs[run], start, table.k);
    const float* row = terms + (static_cast<std::size_t>(run) * run_positions + start) * pitch;
    const float start_term = starts[kmer_at(runs[run], start, table.k - 1)];
    const float end_term = ends[kmer_at(runs[run], start + 1, table.k - 1)];
    for (; column < table.columns; column += step) {
      table.cell(kmer, column)[branch] =
          row[column] + (column == 0 ? start_term : 0.0F) + (column == table.columns - 1 ? end_term : 0.0F);
    }
  }
};

}  // namespace sixma
