#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/genome/contig_reader.hpp"
#include "data/genome/regions.hpp"
#include "data/windows.hpp"
#include "kernels/packed_stretch.hpp"

namespace sixma {

// Which sites of a genome are wanted.
struct SiteChoice {
  std::optional<Regions> regions{};
  std::optional<Strand> strand{};
  bool skip_masked = false;  // Leaves out a site whose own base is in lower case.
};

// Of the sites in the chosen regions and strands.
struct SiteCounts {
  std::uint64_t wanted = 0;
  std::uint64_t without_window = 0;  // Too near a contig's end or an unknown letter.
  std::uint64_t masked = 0;
};

// A run of one contig's bases in a stretch.
struct Segment {
  std::string contig;
  std::uint32_t offset = 0;
  std::uint64_t position = 0;  // In the contig, of the base at `offset`.
};

struct Stretch {
  std::vector<BasePlanes> bases;
  std::vector<std::uint64_t> plus_sites;
  std::vector<std::uint64_t> minus_sites;
  std::vector<Segment> segments;  // By rising offset.
  int window_length = 0;
  double share = 0;  // Of the whole job; 0 if its size is not known.

  PackedStretch packed() const {
    return {bases.data(), plus_sites.data(), minus_sites.data(), bases.size(), window_length};
  }
};

// Streams a genome as packed stretches, which hold each wanted site once, in genome order. Small contigs and
// regions share a stretch, and what is far from any region is left out.
class StretchReader {
 public:
  static constexpr std::size_t kStretchBases = std::size_t{1} << 20;

  StretchReader(const Input& genome, WindowShape shape, SiteChoice choice,
                std::size_t capacity = kStretchBases);

  // Empty after the last.
  std::optional<Stretch> next();

  const SiteCounts& counts() const { return counts_; }
  // Those read so far.
  const std::vector<Contig>& contigs() const { return genome_.contigs(); }
  // About how many bases the whole job has. Empty for a long pipe.
  std::optional<double> expected_bases() const { return expected_bases_; }

 private:
  bool start_contig();
  void take(std::string_view letters);
  void close_segment(std::uint64_t settled);
  Stretch pack();

  ContigReader genome_;
  WindowShape shape_;
  SiteChoice choice_;
  std::size_t capacity_;
  std::optional<double> expected_bases_;
  SiteCounts counts_;
  bool in_contig_ = false;
  bool ended_ = false;
  std::span<const Region> regions_;  // Of this contig, from the first that is not yet settled.
  std::span<const Region> near_;     // From the first that the letters to come may be in reach of.

  // The stretch being filled: its segments' letters, with an N before and after each.
  std::string letters_ = "N";
  std::vector<std::uint64_t> chosen_;
  std::vector<Segment> segments_;
  bool segment_open_ = false;
  std::uint64_t settled_ = 0;  // Sites of this contig before this position are in earlier segments.
  std::uint64_t chosen_bases_ = 0;
};

}  // namespace sixma
