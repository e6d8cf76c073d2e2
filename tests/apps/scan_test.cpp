#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/apps/scoring.hpp"

namespace sixma {
namespace {

using Row = std::vector<std::string>;

Row bed_row(const std::string& contig, std::size_t position, char strand, const std::string& score) {
  return {contig,
          std::to_string(position),
          std::to_string(position + 1),
          ".",
          std::to_string(std::lrint(1000.0 * std::stof(score))),
          std::string(1, strand),
          score};
}

struct Scanning : Scoring {
  Scanning() {
    contigs[0].second.replace(200, 3, "NRN");
    std::string fasta;
    for (const auto& [name, letters] : contigs) fasta += fasta_record(name + " note", letters, 60);
    folder.write("g.fa", fasta);
  }

  Table scan(const std::string& options) const {
    return table_of(output_of("sixma scan $M " + options + " g.fa"));
  }

  template <typename Keep>
  Table filtered(Keep keep) const {
    Table rows = scan("--threshold 0");
    const std::size_t dropped = std::erase_if(rows, [&](const Row& row) { return !keep(row); });
    REQUIRE((dropped > 0 && !rows.empty()));
    return rows;
  }

  std::vector<std::pair<std::string, std::string>> contigs{{"Chr1", random_letters(random, 400, "ACGTacgt")},
                                                           {"Chr2", random_letters(random, 200)},
                                                           {"short", "ACGTACGT"},
                                                           {"Chr10", random_letters(random, 200)}};
};

TEST_CASE_FIXTURE(Scanning, "a full scan equals predict on windows cut by plain code, and counts the rest") {
  std::string windows;
  int skipped = 0;
  for (const auto& [name, letters] : contigs)
    for (const PlainSite& site : plain_sites(letters)) {
      if (site.window.empty())
        ++skipped;
      else
        windows += fasta_record(fmt::format("{}|{}|{}", name, site.position, site.strand), site.window);
    }
  folder.write("windows.fa", windows);
  const Table predicted = table_of(output_of("sixma predict $M windows.fa"));
  Table expected;
  for (std::size_t i = 1; i < predicted.size(); ++i) {
    const Row place = split(predicted[i][0], '|');
    expected.push_back(bed_row(place[0], std::stoul(place[1]), place[2][0], predicted[i][2]));
  }
  const Outcome outcome = shell("sixma scan $M g.fa --threshold 0 --json summary");
  CHECK((table_of(outcome.out) == expected));
  CHECK(contains(outcome.err, fmt::format(" {} within 20 bases", skipped)));
  CHECK(contains(folder.read("summary"),
                 fmt::format("\"scored\": {},\n  \"skipped\": {},", expected.size(), skipped)));
}

TEST_CASE_FIXTURE(Scanning, "a sole A is at 20 21, and the other strand's genome gives the mirrored result") {
  const Table sole = table_of(output_of("printf '>s\\n%s' " + std::string(41, 'C').replace(20, 1, "A") +
                                        " | sixma scan $M --threshold 0 -"));
  REQUIRE(sole.size() == 1);
  CHECK(sole[0] == Row{"s", "20", "21", ".", sole[0][4], "+", sole[0][6]});

  Table mirrored = scan("--threshold 0 --regions Chr1");
  std::ranges::reverse(mirrored);
  for (Row& row : mirrored)
    row = {"Chr1",
           std::to_string(400 - std::stoi(row[2])),
           std::to_string(400 - std::stoi(row[1])),
           ".",
           row[4],
           row[5] == "+" ? "-" : "+",
           row[6]};
  folder.write("g.fa", gzip(fasta_record("Chr1", reverse_complement(contigs[0].second))));
  CHECK((scan("--threshold 0") == mirrored));
}

TEST_CASE_FIXTURE(Scanning, "each option of scan gives the full scan filtered") {
  const std::string some_score = scan("--threshold 0")[7][6];
  CHECK(scan("--threshold " + some_score) ==
        filtered([&](const Row& row) { return std::stod(row[6]) >= std::stod(some_score); }));
  CHECK(scan("--threshold 0 --strand -") == filtered([](const Row& row) { return row[5] == "-"; }));
  CHECK(scan("--threshold 0 --skip-masked") == filtered([&](const Row& row) {
          return row[0] != "Chr1" || contigs[0].second[std::stoi(row[1])] < 'a';
        }));
  folder.write("r.bed", "track name=x\nChr10 50 70\nChr1\t100\t120\t\t\t+\n");
  CHECK(scan("--threshold 0 --regions r.bed --regions Chr2:61-80") == filtered([](const Row& row) {
          const int begin = row[0] == "Chr1" ? 100 : row[0] == "Chr2" ? 60 : 50;
          return std::stoi(row[1]) >= begin && std::stoi(row[1]) < begin + 20;
        }));
}

TEST_CASE_FIXTURE(Scanning,
                  "the default threshold keeps to 1% of held-out negatives, and the summary says so") {
  const Outcome outcome = shell("sixma scan $M g.fa --json summary --prevalence 0.5");
  CHECK(contains(outcome.err, "which 1% of held-out negatives reach"));
  CHECK(contains(outcome.err, "if 50% of sites are methylated"));
  CHECK(contains(folder.read("summary"), "\"false_positive_rate\": 0.01,"));
  const std::string threshold = output_of(R"(sed -n 's/.*threshold": \(.*\),/\1/p' summary | tr -d '\n')");
  CHECK(table_of(outcome.out) ==
        filtered([&](const Row& row) { return std::stod(row[6]) >= std::stod(threshold); }));

  folder.write("data.csv", as_table(planted_data(200, 1)));
  check_fails(
      "sixma train --labelled data.csv --device cpu --branches dimer --epochs 4 -o bare && sixma scan g.fa "
      "--model bare",
      2, "give --threshold");
}

TEST_CASE_FIXTURE(Scanning, "shards concatenate to the whole, in each format and with any threads") {
  for (const std::string name : {"bed", "bedgraph", "bed.gz"}) {
    const std::string command = "sixma scan $M --threshold 0 g.fa ";
    const std::string whole =
        output_of(fmt::format("{0} --threads 1 -o all.{1} && gzip -dcf all.{1}", command, name));
    CHECK(table_of(whole).size() > 200);
    CHECK(
        (output_of(fmt::format(
             "for i in 0 1 2; do {0} --threads 3 --shard $i/3 -o $i.{1} || exit; done; cat ?.{1} | gzip -dcf",
             command, name)) == whole));
  }
  CHECK(std::ranges::count(folder.names(), "all.bed.gz.tbi") == 1);
  CHECK(folder.read("all.bedgraph") == output_of("cut -f 1-3,7 all.bed | LC_ALL=C sort -k1,1 -k2,2n"));
}

TEST_CASE_FIXTURE(Scanning,
                  "the default scan, on tables, is predict's scores filtered and near the layers'") {
  folder.write("g.fa", fasta_record("Chr1", random_letters(random, 9000)));  // Several tasks.
  const Table called = table_of(output_of("sixma scan g.fa --device cpu --threads 3 --json summary"));
  const float threshold = std::stof(output_of(R"(sed -n 's/.*threshold": \(.*\),/\1/p' summary)"));

  std::vector<PlainSite> sites = plain_sites(split(folder.read("g.fa"), '\n')[1]);
  std::erase_if(sites, [](const PlainSite& site) { return site.window.empty(); });
  std::string windows;
  for (const PlainSite& site : sites) windows += site.window + '\n';
  folder.write("windows", windows);
  const Table tables = table_of(output_of("sixma predict windows --device cpu --scorer tables --threads 1"));
  const Table layers = table_of(output_of("sixma predict windows --device cpu --scorer layers"));
  Table expected;
  double worst = 0;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const std::string& score = tables.at(i + 1)[2];
    worst = std::max(worst, std::abs(std::stod(score) - std::stod(layers.at(i + 1)[2])));
    if (std::stof(score) >= threshold)
      expected.push_back(bed_row("Chr1", sites[i].position, sites[i].strand, score));
  }
  CHECK(worst < 1e-5);
  CHECK(expected.size() > 10);
  CHECK(called == expected);
}

TEST_CASE_FIXTURE(Scanning, "scan refuses what would give a wrong or partial result") {
  check_fails("sixma scan $M g.fa --regions 10:1-50 -o out.bed", 1,
              "names the contig '10', but g.fa has 'Chr10', 'Chr1'");
  check_fails("sixma scan $M g.fa --regions 10 --shard 0/2 -o out.bed", 1, "names the contig '10'");
  check_fails("gzip < g.fa | head -c 200 | sixma scan $M - -o out.bed.gz", 1, "stdin is truncated");
  check_fails("sixma scan $M - --shard 0/2 < g.fa", 2, "needs a file");
  check_fails("sixma scan $M g.fa --shard 2/2", 2, "from 0 to N - 1");
  check_fails("sixma scan $M g.fa --regions Chr1:9-1", 2, "is not a region");
  check_fails("sixma scan $M g.fa >> g.fa", 1, "would overwrite");
  check_fails("sixma scan $M g.fa -o out --json ./out", 2, "two results would go to");
  check_fails("sixma scan $M g.fa -o out.GFF3.gz", 2, "does not write .gff3 files");
  CHECK(folder.names() == Row{"g.fa"});
  CHECK(contains(shell("sixma scan $M -q g.fa --regions Chr2:5000-6000").err, "past the end"));
}

}  // namespace
}  // namespace sixma
