// Genomes as FASTA. The reader that streams must find the sites that plain code finds in the stored genome.
#include <algorithm>
#include <tuple>

#include "data/genome/stored_genome.hpp"
#include "data/genome/stretch_reader.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

using Sites = std::vector<std::tuple<std::string, std::uint64_t, std::string>>;

Sites streamed_sites(const Input& genome, WindowShape shape) {
  Sites sites;
  StretchReader reader(genome, shape, {}, 256);
  while (const std::optional<Stretch> stretch = reader.next()) {
    const PackedStretch packed = stretch->packed();
    for (std::uint32_t offset = 0; offset < 64 * packed.word_count; ++offset) {
      if ((packed.sites(offset / 64) >> offset % 64 & 1) == 0) continue;
      const Segment& segment =
          *(std::ranges::upper_bound(stretch->segments, offset, {}, &Segment::offset) - 1);
      BasePlanes words[words_for(kLongestWindow)];
      packed.cut_window(offset, packed.strand(offset), words);
      Windows window(shape.length);
      window.append({words});
      sites.emplace_back(segment.contig, segment.position + offset - segment.offset, window.letters(0));
    }
  }
  require(reader.counts().wanted == sites.size(), "the count is that of the sites");
  return sites;
}

Sites stored_sites(const Input& input, WindowShape shape) {
  Sites sites;
  const StoredGenome genome(input);
  for (const auto& [name, length] : genome.contigs())
    for (const PlainSite& site : plain_sites(genome.letters(name, 0, length), shape.length))
      if (!site.window.empty()) sites.emplace_back(name, site.position, site.window);
  return sites;
}

}  // namespace

void fuzz(std::string_view bytes) {
  constexpr std::uint64_t kMostBases = 10'000;  // The plain code is slow.
  const std::string text = lengthened(bytes);
  const Input genome("genome", text);
  std::uint64_t bases = 0;
  const bool readable = accepts([&] {
    for (const Contig& contig : list_contigs(genome)) {
      require(!contig.name.empty() && contig.name.find_first_of(" \t\n") == std::string::npos,
              "a name is one word");
      bases += contig.length;
    }
  });
  if (!readable || bases > kMostBases) return;
  const WindowShape shape{.length = bytes.size() % 4 == 0 ? 65 : 11};
  require(streamed_sites(genome, shape) == stored_sites(genome, shape), "both readers find the same sites");
}

}  // namespace sixma
