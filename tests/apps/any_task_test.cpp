#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

#include "tests/apps/scoring.hpp"

namespace sixma {

// The lengths lie on both sides of a packed word, and of the longest window that has k-mer tables.
TEST_CASE_FIXTURE(Scoring, "5mC at CG goes from calls through every command, at any window length") {
  const std::string contig = random_letters(random, 1500);
  folder.write("genome.fa", fasta_record("c", contig, 60));
  std::string calls;
  for (const PlainSite& site : plain_sites(contig, 3, 'C'))
    if (site.window.ends_with("CG"))
      calls += fmt::format("c\t{}\t{}\t5mC\t.\t{}\n", site.position, site.position + 1, site.strand);
  folder.write("calls.bed", calls);
  const std::size_t site = contig.find("CG", 700);
  folder.write(
      "one.vcf",
      fmt::format(
          "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\nc\t{}\t.\tG\tA\t.\t.\t.\n",
          site + 2));

  for (const std::size_t length : {11, 63, 65, 255}) {
    CAPTURE(length);
    const std::string recipe =
        " --labelled set.tsv --device cpu --branches monomer,density --epochs 2 --batch 8";
    const std::string model = " --model mine --device cpu";
    output_of(
        fmt::format("sixma dataset --genome genome.fa --calls calls.bed --mark 5mC --length {} "
                    "--keep-duplicates -o set.tsv",
                    length));
    CHECK(contains(output_of("sixma train -o mine" + recipe), fmt::format("{} bases around C", length)));
    CHECK(nlohmann::json::parse(output_of("sixma evaluate --labelled set.tsv --json -" + model))["auroc"] >
          0.7);
    CHECK(nlohmann::json::parse(output_of("sixma cv --folds 2 --split random --json -" + recipe))["folds"]
              .size() == 2);

    std::string windows;
    for (const PlainSite& plain : plain_sites(contig, length, 'C'))
      if (!plain.window.empty()) windows += fasta_record(std::to_string(plain.position), plain.window);
    folder.write("all.fa", windows);
    std::map<std::string, double> predicted;
    for (const auto& row : table_of(output_of("sixma predict all.fa" + model + " | tail -n +2")))
      predicted[row[0]] = std::stod(row[2]);
    const Table scanned = table_of(output_of("sixma scan genome.fa --threshold 0" + model));
    REQUIRE(scanned.size() == predicted.size());
    double worst = 0;
    for (const auto& row : scanned)
      worst = std::max(worst, std::abs(std::stod(row[6]) - predicted.at(row[1])));
    CHECK(worst < 1e-5);

    const Table effects = table_of(output_of(
        fmt::format("sixma variants --genome genome.fa --vcf one.vcf{} | awk '$5 == {}'", model, site + 1)));
    REQUIRE(effects.size() == 1);
    CHECK(std::stod(effects[0][6]) == doctest::Approx(predicted.at(std::to_string(site))));
    CHECK(std::stod(effects[0][8]) < 0);
    CHECK(table_of(output_of("head -n 2 all.fa | sixma explain -" + model)).size() == 1 + length);
  }
}

}  // namespace sixma
