// BED as the regions of a scan, and BED or bedMethyl as site calls.
#include "data/genome/stretch_reader.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/fuzz/small_genome.hpp"

namespace sixma {
namespace {

std::uint64_t sites_in(const Regions& regions) {
  StretchReader reader(small_genome(), kSmallShape, {regions});
  while (reader.next()) {
  }
  return reader.counts().wanted;
}

void scan_regions(const std::string& argument) {
  static const std::vector<Contig> contigs = list_contigs(small_genome());
  Regions regions;
  const bool readable = accepts([&] {
    regions = Regions::parse({&argument, 1});
    regions.check_against(contigs, "genome");
  });
  if (!readable) return;
  for (const Contig& contig : contigs) {
    const std::span<const Region> parts = regions.on(contig.name);
    for (std::size_t i = 0; i < parts.size(); ++i)
      require(parts[i].begin <= parts[i].end && (i == 0 || parts[i - 1].end < parts[i].begin),
              "regions are sorted and apart");
  }
  require(
      sites_in(regions) == sites_in(regions.shard(contigs, 0, 2)) + sites_in(regions.shard(contigs, 1, 2)),
      "shards share out the sites");
}

}  // namespace

void fuzz(std::string_view bytes) try {
  // A typed region. Its start keeps it from naming a file.
  if (bytes.starts_with("chr1:")) return scan_regions(std::string(bytes));
  const std::string text = lengthened(bytes);
  scan_regions(as_file(text));
  lay_calls(text);
} catch (const std::invalid_argument&) {
  if (!bytes.starts_with("chr1:")) throw;  // It is how a mistyped region is refused.
}

}  // namespace sixma
