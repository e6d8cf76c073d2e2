#include "model/scan/variant_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "data/io/text.hpp"
#include "data/letters.hpp"

namespace sixma {
namespace {

bool same_base(char written, char in_genome) { return complement(written) == complement(in_genome); }

bool is_bases(std::string_view allele) {
  return !allele.empty() && allele.find_first_not_of("ACGTacgt") == std::string_view::npos;
}

bool has_unknown(std::string_view window) { return window.find('N') != std::string_view::npos; }

void append_window(std::string_view letters, Strand strand, Windows& windows) {
  std::array<BasePlanes, words_for(kLongestWindow) + 1> bases{};
  std::array<BasePlanes, words_for(kLongestWindow)> window{};
  for (std::size_t first = 0; first < letters.size(); first += 64)
    bases[first / 64] = pack_letters(letters.substr(first, 64)).bases;
  const PackedStretch stretch{.bases = bases.data(), .window_length = windows.length()};
  stretch.cut_window(windows.length() / 2, strand, window.data());
  windows.append({window.data()});
}

}  // namespace

std::optional<std::size_t> VariantSiteReader::count_windows() {
  ahead_ = next();
  const std::size_t count = ahead_ ? ahead_->windows.size() : 0;
  return count < kBatchWindows ? std::optional(count) : std::nullopt;
}

std::optional<VariantBatch> VariantSiteReader::next() {
  if (ahead_) return std::exchange(ahead_, std::nullopt);
  VariantBatch batch{.windows = Windows(shape_.length)};
  Variant variant;
  while (batch.windows.size() < kBatchWindows && variants_.next(variant)) add_variant(variant, batch);
  // On the wrong assembly a quarter of substitutions still agree, by chance.
  constexpr std::uint64_t kEnoughToTell = 20;
  if (wrong_refs_ > right_refs_ && (right_refs_ == 0 || wrong_refs_ >= kEnoughToTell))
    throw std::runtime_error(fmt::format(
        "REF differs from the genome in {} of {} records: {}; give the assembly that the variants were "
        "called on",
        with_commas(wrong_refs_), with_commas(wrong_refs_ + right_refs_), counts_.first_wrong_ref));
  if (batch.sites.empty()) return std::nullopt;
  return batch;
}

void VariantSiteReader::add_variant(Variant& variant, VariantBatch& batch) {
  if (!genome_.has(variant.contig))
    throw std::runtime_error(
        unknown_contig_message(variants_.place(), variant.contig, genome_.name(), genome_.contigs()));
  std::ranges::transform(variant.ref, variant.ref.begin(), upper_case);
  const std::size_t margin = 2 * shape_.flank();
  const std::string around =
      genome_.letters(variant.contig, variant.position - 1 - static_cast<std::int64_t>(margin),
                      variant.ref.size() + 2 * margin);
  const std::string_view in_genome = std::string_view(around).substr(margin, variant.ref.size());
  // Off the contig, the letters are N and would agree with a REF of N. Only a telomere's breakend belongs
  // there.
  const bool off_contig =
      variant.position < 1 || variant.position - 1 + std::ssize(variant.ref) > genome_.length(variant.contig);
  if (variant.ref.empty() || (off_contig && std::ranges::any_of(variant.alts, is_bases)) ||
      !std::ranges::equal(variant.ref, in_genome, same_base)) {
    if (wrong_refs_++ == 0)
      counts_.first_wrong_ref = fmt::format(
          "{} has REF {} at {}:{}, where {} has {}", variants_.place(), excerpt(variant.ref), variant.contig,
          variant.position, genome_.name(), off_contig ? "no such place" : excerpt(in_genome));
    counts_.wrong_ref += variant.alts.size();
    return;
  }
  ++right_refs_;
  for (std::string& alt : variant.alts) {
    std::ranges::transform(alt, alt.begin(), upper_case);
    if (!is_bases(alt) || alt == variant.ref)
      ++counts_.not_bases;
    else
      add_allele({variant.contig, variant.position, variant.ref, alt}, around, batch);
  }
}

// `around_ref` is REF with two flanks on each side: enough for the window of any site within reach.
void VariantSiteReader::add_allele(Allele allele, std::string_view around_ref, VariantBatch& batch) {
  std::string_view removed = allele.ref;
  std::string_view added = allele.alt;
  const std::size_t same_start = std::ranges::mismatch(removed, added).in1 - removed.begin();
  removed.remove_prefix(same_start);
  added.remove_prefix(same_start);
  while (!removed.empty() && !added.empty() && removed.back() == added.back()) {
    removed.remove_suffix(1);
    added.remove_suffix(1);
  }
  const std::size_t longer = std::max(removed.size(), added.size());
  if (longer > kLongestChange) {
    ++counts_.too_long;
    return;
  }

  const std::size_t flank = shape_.flank();
  const std::string_view ref = around_ref.substr(same_start, removed.size() + 4 * flank);
  const std::string alt = std::string(ref).replace(2 * flank, removed.size(), added);
  // The alleles are aligned with the shorter one's gap at the end of the change. Column c has the window
  // that starts at letter c, until the gap.
  const auto window = [&](std::string_view letters, std::size_t changed, std::size_t column) {
    if (column < flank + changed) return letters.substr(column, shape_.length);
    return column < flank + longer ? std::string_view{}
                                   : letters.substr(column - (longer - changed), shape_.length);
  };
  const std::size_t sites_before = batch.sites.size();
  std::int64_t position = allele.position + static_cast<std::int64_t>(same_start) - shape_.flank() - 1;
  for (std::size_t column = 0; column < longer + 2 * flank; ++column) {
    const std::string_view on_ref = window(ref, removed.size(), column);
    if (!on_ref.empty()) ++position;
    for (const Strand strand : {Strand::kPlus, Strand::kMinus})
      add_site({batch.alleles.size(), position, strand}, on_ref, window(alt, added.size(), column), batch);
  }
  ++counts_.alleles;
  if (batch.sites.size() > sites_before) batch.alleles.push_back(std::move(allele));
}

void VariantSiteReader::add_site(VariantSite site, std::string_view on_ref, std::string_view on_alt,
                                 VariantBatch& batch) {
  const char base = site.strand == Strand::kPlus ? shape_.centre : complement(shape_.centre);
  site.on_ref = !on_ref.empty() && on_ref[shape_.flank()] == base;
  site.on_alt = !on_alt.empty() && on_alt[shape_.flank()] == base;
  if (!site.on_ref && !site.on_alt) return;
  if ((site.on_ref && has_unknown(on_ref)) || (site.on_alt && has_unknown(on_alt))) {
    ++counts_.without_window;
    return;
  }
  if (site.on_ref) append_window(on_ref, site.strand, batch.windows);
  if (site.on_alt) append_window(on_alt, site.strand, batch.windows);
  ++(!site.on_alt ? counts_.lost : site.on_ref ? counts_.changed : counts_.gained);
  batch.sites.push_back(site);
}

}  // namespace sixma
