// What a back end does for the k-mer table scorer. Pointers are device memory, as in backend.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/coordinator.hpp"
#include "kernels/kmer_table.hpp"
#include "kernels/packed_stretch.hpp"

namespace sixma {

// Sites of a stretch that are being scored.
struct Candidates {
  std::uint32_t* offsets = nullptr;
  Matrix logits;  // [branch][site]
};

class TableOps {
 public:
  virtual ~TableOps() = default;

  // Windows have at most 64 bases. `logits` is [table's branch][window].
  virtual void look_up(const KmerTable& table, WindowSpan windows, Matrix logits) = 0;

  // Writes the offsets of the wanted sites in `words` words, in order, and returns their number.
  virtual int list_sites(const PackedStretch& stretch, std::size_t first_word, int words,
                         std::uint32_t* offsets) = 0;
  // Each on its site's strand.
  virtual void cut_windows(const PackedStretch& stretch, const std::uint32_t* offsets, int count,
                           BasePlanes* windows) = 0;
  // Copies, in order, the sites of `from` for which bound.reachable holds, and returns their number.
  virtual int keep_reachable(const ScoreBound& bound, Candidates from, Candidates to) = 0;
};

}  // namespace sixma
