#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/calls/call_filter.hpp"
#include "data/genome/stored_genome.hpp"
#include "data/io/sorted_spool.hpp"
#include "data/windows.hpp"

namespace sixma {

struct GenomeSite {
  std::uint32_t contig = 0;  // Its number in the genome.
  std::uint64_t position = 0;
  Strand strand = Strand::kPlus;

  auto operator<=>(const GenomeSite&) const = default;
};

// Part of a contig, with what the calls say of each base.
struct CalledBlock {
  WindowShape shape;
  std::uint32_t contig = 0;
  std::uint64_t begin = 0;
  std::string letters{};  // With a flank before and after.
  std::vector<Evidence> evidence{};

  // Empty if neither strand has the centre base here.
  std::optional<Strand> strand(std::size_t offset) const;
  // The code of the base `step` after a site's own, as its strand reads. The site must have a window.
  int base(std::size_t offset, Strand on, int step) const;
  bool has_window(std::size_t offset) const {
    return std::string_view(letters).substr(offset, shape.length).find('N') == std::string_view::npos;
  }
};

// Rows that passed the filters, but whose strand of the genome has another base there, or none.
struct Misplaced {
  std::uint64_t modified = 0;
  std::uint64_t unmodified = 0;
};

// A genome with calls laid over it. Both wait in scratch files, so memory grows with neither.
class CalledGenome {
 public:
  static constexpr std::size_t kBlockBases = std::size_t{1} << 20;

  CalledGenome(const Input& genome, WindowShape shape, std::size_t block_bases = kBlockBases);

  // Throws if a row names a contig that the genome lacks.
  RowCounts add(CallReader& calls, const CallFilter& filter);
  // In genome order, over the contigs that some row names: the others may not have been sequenced.
  Misplaced for_each_block(const std::function<void(const CalledBlock&)>& visit);

  WindowShape shape() const { return shape_; }
  const std::vector<Contig>& contigs() const { return genome_.contigs(); }
  std::size_t contigs_with_rows() const;
  std::string window(const GenomeSite& site) const;

 private:
  StoredGenome genome_;
  WindowShape shape_;
  std::size_t block_bases_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::vector<std::uint64_t> starts_;  // Of the contigs, laid end to end.
  std::vector<bool> has_rows_;
  SortedSpool rows_;
  Misplaced past_the_end_;
};

}  // namespace sixma
