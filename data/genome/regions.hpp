#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/genome/contig_reader.hpp"
#include "data/io/input.hpp"

namespace sixma {

// 0-based, without its end.
struct Region {
  static constexpr std::uint64_t kContigEnd = std::numeric_limits<std::uint64_t>::max() / 2;

  std::uint64_t begin = 0;
  std::uint64_t end = kContigEnd;

  bool operator==(const Region&) const = default;
};

// Parts of a genome, by contig name.
class Regions {
 public:
  // Each is a BED file, or else `contig`, `contig:first` or `contig:first-last`, 1-based as in samtools.
  static Regions parse(std::span<const std::string> arguments);
  static Regions whole(std::span<const Contig> contigs);

  // Sorted, and apart from each other.
  std::span<const Region> on(const std::string& contig) const;
  std::size_t contig_count() const { return contigs_.size(); }
  // Empty if some region runs to the end of its contig.
  std::optional<std::uint64_t> bases() const;

  // Throws if a region is on none of `contigs`. Returns the number that start past their contig's end.
  std::size_t check_against(const std::vector<Contig>& contigs, std::string_view genome) const;
  // Part `index` of `count` with equally many bases, which follow each other in the order of `contigs`.
  Regions shard(std::span<const Contig> contigs, std::uint32_t index, std::uint32_t count) const;

 private:
  struct OnContig {
    std::string source;  // Where it was first named, for messages.
    std::vector<Region> regions{};
  };

  void add_bed(const Input& input);
  void add_typed(const std::string& text);
  void merge();

  std::map<std::string, OnContig, std::less<>> contigs_;
};

}  // namespace sixma
