#include "engine/cpu/table_ops.hpp"

#include <algorithm>
#include <bit>

namespace sixma::cpu {
namespace {

class CpuTableOps final : public TableOps {
 public:
  void look_up(const KmerTable& table, WindowSpan windows, Matrix logits) override {
    constexpr int kAhead = 2;  // Nearly every term misses the cache.
    for (int i = 0; i < logits.columns; ++i) {
      const BasePlanes later = windows.words[std::min(i + kAhead, logits.columns - 1)];
      for (int column = 0; column < table.columns; ++column)
        __builtin_prefetch(table.cell(kmer_at(later, column, table.k), column));
      table.look_up(windows.words[i], &logits.at(0, i), logits.pitch);
    }
  }

  int list_sites(const PackedStretch& stretch, std::size_t first_word, int words,
                 std::uint32_t* offsets) override {
    int count = 0;
    for (std::size_t word = first_word; word < first_word + words; ++word) {
      for (std::uint64_t bits = stretch.sites(word); bits != 0; bits &= bits - 1) {
        offsets[count++] = static_cast<std::uint32_t>(64 * word + std::countr_zero(bits));
      }
    }
    return count;
  }

  void cut_windows(const PackedStretch& stretch, const std::uint32_t* offsets, int count,
                   BasePlanes* windows) override {
    for (int i = 0; i < count; ++i) {
      stretch.cut_window(offsets[i], stretch.strand(offsets[i]),
                         windows + i * words_for(stretch.window_length));
    }
  }

  int keep_reachable(const ScoreBound& bound, Candidates from, Candidates to) override {
    int kept = 0;
    for (int site = 0; site < from.logits.columns; ++site) {
      if (!bound.reachable(from.logits, site)) continue;
      for (int b = 0; b < from.logits.rows; ++b) to.logits.at(b, kept) = from.logits.at(b, site);
      to.offsets[kept++] = from.offsets[site];
    }
    return kept;
  }
};

}  // namespace

TableOps& table_ops() {
  static CpuTableOps ops;
  return ops;
}

}  // namespace sixma::cpu
