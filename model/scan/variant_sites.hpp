// Which sites a variant touches, and their windows on both alleles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/genome/stored_genome.hpp"
#include "data/genome/variant_reader.hpp"
#include "data/windows.hpp"
#include "kernels/packed_stretch.hpp"

namespace sixma {

// Past this many bases changed, inserted or deleted, a variant is structural.
inline constexpr std::size_t kLongestChange = 50;

struct Allele {
  std::string contig;
  std::int64_t position = 0;
  std::string ref;
  std::string alt;
};

// A site that is on one allele alone was lost or gained.
struct VariantSite {
  std::size_t allele = 0;
  std::int64_t position = 0;  // 1-based on the reference. An inserted base has that of the base before it.
  Strand strand = Strand::kPlus;
  bool on_ref = false;
  bool on_alt = false;
};

struct VariantBatch {
  Windows windows;  // For each site in turn, on the reference and on the alternative allele, where it exists.
  std::vector<Allele> alleles{};
  std::vector<VariantSite> sites{};
};

struct VariantCounts {
  std::uint64_t alleles = 0;  // Those scored. The next three were skipped.
  std::uint64_t not_bases = 0;
  std::uint64_t too_long = 0;
  std::uint64_t wrong_ref = 0;
  std::uint64_t changed = 0;
  std::uint64_t gained = 0;
  std::uint64_t lost = 0;
  std::uint64_t without_window = 0;
  std::string first_wrong_ref{};  // A sentence.
};

class VariantSiteReader {
 public:
  static constexpr std::size_t kBatchWindows = std::size_t{1} << 18;

  VariantSiteReader(VariantReader& variants, const StoredGenome& genome, WindowShape shape)
      : variants_(variants), genome_(genome), shape_(shape) {}

  // In the order of the file. Empty after the last. It is an error if most REFs are not the genome's.
  std::optional<VariantBatch> next();
  // Before the first batch: the number of windows, by reading ahead. Empty if they fill a batch.
  std::optional<std::size_t> count_windows();
  const VariantCounts& counts() const { return counts_; }

 private:
  void add_variant(Variant& variant, VariantBatch& batch);
  void add_allele(Allele allele, std::string_view around_ref, VariantBatch& batch);
  void add_site(VariantSite site, std::string_view on_ref, std::string_view on_alt, VariantBatch& batch);

  VariantReader& variants_;
  const StoredGenome& genome_;
  WindowShape shape_;
  std::optional<VariantBatch> ahead_;
  VariantCounts counts_;
  std::uint64_t right_refs_ = 0;  // In records, not alleles.
  std::uint64_t wrong_refs_ = 0;
};

}  // namespace sixma
