#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tests/support/program.hpp"
#include "tests/support/public_data.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

// A genome whose adenines are, in turn: modified, unmodified, in between, thinly covered, and without a row.
struct Pileup {
  Pileup() {
    std::mt19937 random(8);
    const std::string contig = random_letters(random, 4000);
    folder.write("genome.fa", fasta_record("Chr1 test", contig, 60));
    constexpr std::pair<int, int> kCoverageAndPercent[] = {{20, 90}, {20, 0}, {20, 30}, {3, 0}};
    std::string rows;
    std::size_t count = 0;
    for (const PlainSite& site : plain_sites(contig)) {
      const std::size_t kind = count++ % 5;
      if (kind == 4) continue;
      const auto [coverage, percent] = kCoverageAndPercent[kind];
      rows += fmt::format("Chr1\t{0}\t{1}\ta\t{2}\t{3}\t{0}\t{1}\t255,0,0\t{2} {4}.00 0 0 0 0 0 0 0\n",
                          site.position, site.position + 1, coverage, site.strand, percent);
      if (kind < 2 && !site.window.empty())
        table += fmt::format("{}\t{}\tChr1\t{}\t{}\n", site.window, 1 - kind, site.position, site.strand);
    }
    folder.write("calls.bed", rows);
  }

  Outcome dataset(const std::string& options, const std::string& calls = "cat calls.bed") const {
    return run(folder, calls + " | sixma dataset --genome genome.fa --calls - " + options);
  }

  TempDir folder;
  std::string table = "sequence\tlabel\tchrom\tstart\tstrand\n";
};

}  // namespace

TEST_CASE_FIXTURE(Pileup, "dataset takes bedMethyl's modified and unmodified sites, and no others") {
  const Outcome all = dataset("--keep-duplicates --ratio 2");
  CHECK(all.status == 0);
  CHECK(all.out == table);
  CHECK(contains(all.err, "dropped: coverage under 10"));
  CHECK(contains(all.err, "negatives wanted could be drawn"));
  CHECK(dataset("--seed 4", "tac calls.bed | gzip").out == dataset("--seed 4").out);
  CHECK(dataset("--seed 5").out != dataset("--seed 4").out);
  CHECK(dataset("-q --ratio 0.5").err.empty());
  const std::string uncalled = dataset("--keep-duplicates --ratio 9 --negatives uncalled").out;
  CHECK(std::ranges::all_of(split(table, '\n'),
                            [&](const std::string& row) { return contains(uncalled, row); }));
}

TEST_CASE_FIXTURE(Pileup, "dataset refuses calls that do not fit, and writes nothing") {
  const auto refusal = [&](const std::string& options, const std::string& calls, int status = 1) {
    const Outcome outcome = dataset(options + " -o out.tsv", calls);
    CHECK(outcome.status == status);
    CHECK(run(folder, "test -e out.tsv").status == 1);
    return outcome.err;
  };
  const std::string names = refusal("", "sed s/^Chr// calls.bed");
  CHECK((contains(names, "line 1") && contains(names, "Chr1")));
  CHECK(contains(refusal("", "awk '{ ++$2; ++$3; print }' calls.bed"), "for this assembly"));
  CHECK(contains(refusal("", "awk '{ print $1, $2 + 1, $3 + 1 }' calls.bed"), "for this assembly"));
  CHECK(contains(refusal("--mark 5mC", "cat calls.bed"), "no 5mC call is left"));
  CHECK(contains(refusal("", "grep ' 90.00' calls.bed"), "--negatives uncalled"));
  CHECK(contains(refusal("", "sed 's/ 90.00/ 0.90/' calls.bed"), "runs to 100"));
  CHECK(contains(refusal("--length 40", "cat calls.bed", 2), "is even"));
  CHECK(contains(refusal("--min-fraction 0.01", "cat calls.bed", 2), "--unmodified-fraction"));
  CHECK(dataset("--negatives uncalled", "grep ' 90.00' calls.bed").status == 0);
  CHECK(contains(dataset(">> genome.fa").err, "would overwrite the input genome.fa"));
  CHECK(folder.read("genome.fa").starts_with(">Chr1"));
}

TEST_CASE("E. coli's positives equal their GFF context, and no negative is called" * needs_public_data()) {
  const TempDir folder;
  const std::string calls = public_data("calls/ecoli.modifications.gff.gz");
  std::map<std::string, std::string> contexts;
  for (const std::string& line : split(run(folder, "zgrep -v '^#' " + calls).out, '\n')) {
    const std::vector<std::string> row = split(line, '\t');
    contexts[std::to_string(std::stoi(row[3]) - 1) + row[6]] = row[8].substr(row[8].find("context=") + 8, 41);
  }
  const Outcome outcome =
      run(folder, "sixma dataset --keep-duplicates --genome " + public_data("calls/ecoli.fa.gz") +
                      " --calls " + calls + " | tail -n +2");
  std::size_t equal = 0;
  std::size_t uncalled = 0;
  const std::vector<std::string> lines = split(outcome.out, '\n');
  for (const std::string& line : lines) {
    const std::vector<std::string> row = split(line, '\t');
    const auto context = contexts.find(row[3] + row[4]);
    if (row[1] == "0" && context == contexts.end()) ++uncalled;
    if (row[1] == "1" && context != contexts.end() && context->second == row[0]) ++equal;
  }
  CHECK(equal == 6953);
  CHECK(uncalled == 6953);
  CHECK(lines.size() == equal + uncalled);
}

TEST_CASE_FIXTURE(Pileup, "matching a motif warns of missed calls, unless the negatives were measured") {
  CHECK(contains(dataset("-q --match-motif 2 --negatives uncalled").err, "these are missed calls"));
  CHECK_FALSE(contains(dataset("--match-motif 2").err, "missed calls"));
}

}  // namespace sixma
