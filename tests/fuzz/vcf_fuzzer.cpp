// Variants, through to the windows of their sites.
#include "model/scan/variant_sites.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/fuzz/small_genome.hpp"

namespace sixma {
namespace {

void check(const VariantBatch& batch) {
  std::size_t windows = 0;
  for (const VariantSite& site : batch.sites) {
    require(site.allele < batch.alleles.size() && (site.on_ref || site.on_alt), "a site is on an allele");
    require(site.position >= 0 && site.position <= 90, "a site is on its contig");
    windows += static_cast<int>(site.on_ref) + static_cast<int>(site.on_alt);
  }
  require(windows == batch.windows.size(), "each site has its windows");
  for (std::size_t i = 0; i < windows; ++i)
    require(batch.windows.letters(i)[kSmallShape.flank()] == kSmallShape.centre, "a window has its centre");
}

}  // namespace

void fuzz(std::string_view bytes) {
  static const StoredGenome genome(small_genome());
  const std::string text = lengthened(bytes);
  accepts([&] {
    const auto variants = open_variants({"variants", text});
    VariantSiteReader sites(*variants, genome, kSmallShape);
    sites.count_windows();
    while (const std::optional<VariantBatch> batch = sites.next()) check(*batch);
  });
}

}  // namespace sixma
