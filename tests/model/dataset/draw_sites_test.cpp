#include "model/dataset/draw_sites.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

using Sites = std::set<GenomeSite>;

// Two contigs with calls and one without. The second repeats part of the first on the other strand.
struct Experiment {
  Experiment(WindowShape shape, std::size_t block_bases) {
    std::mt19937 random(shape.length);
    std::vector<std::string> contigs{random_letters(random, 6000, "ACGTacgt"), random_letters(random, 2000),
                                     random_letters(random, 500)};
    contigs[0][3000] = 'N';
    contigs[1] += reverse_complement(contigs[0].substr(0, 1500));
    std::vector<std::string> rows;
    for (std::uint32_t contig = 0; contig < 2; ++contig)
      call(contig, plain_sites(contigs[contig], shape.length, shape.centre), random, rows);
    std::ranges::shuffle(rows, random);
    std::string fasta;
    std::string bed;
    for (std::size_t i = 0; i < contigs.size(); ++i)
      fasta += fasta_record(fmt::format("c{}", i), contigs[i], 70);
    for (const std::string& row : rows) bed += row;
    genome = std::make_unique<CalledGenome>(Input("genome", fasta), shape, block_bases);
    CallReader reader(Input("calls", bed), kMarks[0]);
    genome->add(reader, {.min_score = 30});
  }

  void call(std::uint32_t contig, const std::vector<PlainSite>& sites, std::mt19937& random,
            std::vector<std::string>& rows) {
    std::optional<GenomeSite> partner;  // Of the last row without a strand.
    for (const PlainSite& plain : sites) {
      const GenomeSite site{contig, plain.position, plain.strand == '+' ? Strand::kPlus : Strand::kMinus};
      const int kind = static_cast<int>(random() % 40);
      const bool stranded = kind >= 10 || random() % 2 == 0;
      const bool in_joined_row = site == partner;
      if (!stranded && plain.strand == '+') partner = GenomeSite{contig, plain.position + 1, Strand::kMinus};
      if (kind < 10)
        rows.push_back(fmt::format("c{}\t{}\t{}\t.\t{}\t{}\n", contig, plain.position, plain.position + 1,
                                   kind == 0 ? 50 : 5, stranded ? plain.strand : '.'));
      if (plain.window.empty()) continue;
      windows[site] = upper(plain.window);
      if (kind == 0) strong.insert(site);
      if (kind >= 10 && !in_joined_row) uncalled.insert(site);
    }
  }

  std::size_t shared_kmers(const std::vector<GenomeSite>& sites) const {
    std::map<std::string, GenomeSite> owners;
    std::size_t shared = 0;
    for (const GenomeSite& site : sites) {
      const std::string& window = windows.at(site);
      for (std::size_t start = 0; start + 20 <= window.size(); ++start) {
        const std::string kmer = window.substr(start, 20);
        if (owners.emplace(std::min(kmer, reverse_complement(kmer)), site).first->second != site) ++shared;
      }
    }
    return shared;
  }

  std::unique_ptr<CalledGenome> genome;
  std::map<GenomeSite, std::string> windows;
  Sites strong;
  Sites uncalled;
};

Sites as_set(const std::vector<GenomeSite>& sites) { return {sites.begin(), sites.end()}; }

}  // namespace

TEST_CASE("positives are the passing calls, and negatives the uncalled sites, for any shape and block size") {
  for (const WindowShape shape : {WindowShape{11, 'C'}, {41, 'A'}, {65, 'C'}, {255, 'A'}}) {
    CAPTURE(shape.length);
    const Experiment experiment(shape, shape.length == 41 ? CalledGenome::kBlockBases : 7);
    const DrawOptions options{.ratio = 1000, .keep_duplicates = true};
    const Positives positives = draw_positives(*experiment.genome, options);
    CHECK(as_set(positives.sites) == experiment.strong);
    CHECK(positives.misplaced.modified == 0);

    std::set<std::string> positive_windows;
    for (const GenomeSite& site : positives.sites) positive_windows.insert(experiment.windows.at(site));
    Sites expected = experiment.uncalled;
    std::erase_if(expected, [&](const GenomeSite& site) {
      return positive_windows.contains(experiment.windows.at(site));
    });
    const Negatives negatives = draw_negatives(*experiment.genome, positives, options);
    CHECK(as_set(negatives.sites) == expected);
    CHECK(negatives.pool == experiment.uncalled.size());
    CHECK(negatives.passed_over > 0);
    CHECK(std::ranges::all_of(experiment.windows, [&](const auto& entry) {
      return experiment.genome->window(entry.first) == entry.second;
    }));
  }
}

TEST_CASE("no two windows of a class are near-duplicates, and no more are dropped than need be") {
  const Experiment experiment({}, 1000);
  const Positives positives = draw_positives(*experiment.genome, {});
  const Negatives negatives = draw_negatives(*experiment.genome, positives, {.ratio = 2});
  CHECK(positives.duplicates > 0);
  CHECK(positives.sites.size() + positives.duplicates == experiment.strong.size());
  CHECK(negatives.sites.size() == 2 * positives.sites.size());
  CHECK(experiment.shared_kmers(positives.sites) == 0);
  CHECK(experiment.shared_kmers(negatives.sites) == 0);
  for (const GenomeSite& site : experiment.strong) {
    if (std::ranges::count(positives.sites, site) > 0) continue;
    std::vector<GenomeSite> more = positives.sites;
    more.push_back(site);
    CHECK(experiment.shared_kmers(more) > 0);
  }
}

TEST_CASE("matched negatives have the positives' central motifs, and the seed alone picks them") {
  const Experiment experiment({}, 1000);
  const auto draw = [&](std::uint64_t seed) {
    const DrawOptions options{
        .ratio = 3, .motif_width = 4, .keep_duplicates = true, .max_positives = 40, .seed = seed};
    const Positives positives = draw_positives(*experiment.genome, options);
    return std::pair(positives.sites, draw_negatives(*experiment.genome, positives, options).sites);
  };
  const auto [positives, negatives] = draw(1);
  REQUIRE(positives.size() == 40);
  std::map<std::string, int> balance;
  for (const GenomeSite& site : positives) balance[experiment.windows.at(site).substr(19, 4)] += 3;
  for (const GenomeSite& site : negatives) --balance[experiment.windows.at(site).substr(19, 4)];
  CHECK(std::ranges::all_of(balance, [](const auto& entry) { return entry.second == 0; }));
  CHECK(draw(1).second == negatives);
  CHECK(draw(2).first != positives);
  const auto on_minus = std::ranges::count(negatives, Strand::kMinus, &GenomeSite::strand);
  const auto on_first = std::ranges::count(negatives, 0, &GenomeSite::contig);
  CHECK((on_minus > 40 && on_minus < 80));
  CHECK((on_first > 55 && on_first < 95));
}

}  // namespace sixma
