#include <doctest/doctest.h>

#include <algorithm>

#include "tests/apps/shell.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/public_data.hpp"

namespace sixma {
namespace {

TEST_CASE_FIXTURE(Shell,
                  "explain's effects are predict's differences, for a CNN and for an attention ensemble") {
  std::mt19937 random(1);
  const std::string window = random_window(random).replace(24, 1, "A");
  folder.write("in.fa", fasta_record("unknown", std::string(41, 'N')) + fasta_record("w", window));
  folder.write("both.txt", window + "\n" + std::string(window).replace(24, 1, "C") + "\n");
  for (const std::string model : {"rice", "rice-attention"}) {
    const Table rows = table_of(output_of("sixma explain in.fa --report page.html -m " + model));
    const Table scores = table_of(output_of("sixma predict both.txt -m " + model));
    REQUIRE(rows.size() == 2 + 41);
    CHECK(rows[0].back() == (model == "rice" ? "T" : "attention"));
    CHECK(std::ranges::count(rows[1], "NA") == rows[0].size() - 1);
    CHECK(std::ranges::count(rows[2 + 20], "NA") == 3);
    const std::vector<std::string>& row = rows[2 + 24];
    CHECK(std::vector(row.begin(), row.begin() + 5) ==
          std::vector<std::string>{"w", scores[1][2], "4", "A", "0"});
    CHECK(std::stod(row[5]) / (std::stod(scores[2][2]) - std::stod(scores[1][2])) ==
          doctest::Approx(1).epsilon(1e-3));
    CHECK(contains(folder.read("page.html"), "Attention by position") == (model != "rice"));
  }
}

TEST_CASE_FIXTURE(
    Shell, "motifs writes a table, matrices and a page, whatever the threads, and takes positives alone") {
  folder.write("data.csv", as_table(planted_data(60, 1)));
  const std::string command = "sixma motifs --top 2 --width 3 --device cpu ";
  const Table rows = table_of(output_of(command + "--labelled data.csv --meme m.txt --report page.html"));
  REQUIRE(rows.size() == 3);
  CHECK(rows[0][1] == "active_percent");
  CHECK(std::stod(rows[1][1]) >= std::stod(rows[2][1]));
  CHECK(contains(folder.read("m.txt"),
                 "MOTIF " + rows[1][0] + "\nletter-probability matrix: alength= 4 w= 9 "));
  CHECK(contains(folder.read("page.html"), "<h3>" + rows[2][0] + "</h3>"));
  CHECK(table_of(output_of(command + "--labelled data.csv --threads 3 -o m.csv && cat m.csv"), ',') == rows);

  const Table alone = table_of(output_of("grep ,1 data.csv | cut -d, -f1 | " + command + "--positive -"));
  CHECK(alone.at(1) == std::vector<std::string>{rows[1][0], rows[1][1], "NA", "NA", "NA", rows[1][5],
                                                rows[1][6], rows[1][7]});
}

TEST_CASE_FIXTURE(Shell, "the terminal and the page both say when no motif is significant") {
  folder.write("w.txt", std::string(41, 'A') + "\n");
  const Outcome outcome = shell("sixma motifs --width 2 --positive w.txt --negative w.txt --report p.html");
  CHECK(contains(outcome.err, "none of these motifs is significant"));
  CHECK(contains(folder.read("p.html"), "none of these motifs is significant"));
}

TEST_CASE_FIXTURE(Shell, "motifs refuses a model without attention, and data without positives") {
  folder.write("w.txt", std::string(41, 'A') + "\n");
  const Outcome cnn = shell("sixma motifs -m rice --positive w.txt -o m.tsv");
  CHECK((cnn.status == 2 && contains(cnn.err, "--arch attention")));
  const Outcome negatives = shell("sixma motifs --negative w.txt -o m.tsv");
  CHECK((negatives.status != 0 && contains(negatives.err, "positive")));
  CHECK(shell("test -e m.tsv").status == 1);
}

TEST_CASE_FIXTURE(Shell, "the bundled model finds GAGG or AGGC in Lv" * needs_public_data()) {
  const Table rows = table_of(output_of("zcat " + public_data("rice/lv.positive.fa.gz") +
                                        " | awk 'NR % 200 == 0' | sixma motifs --top 5 --positive -"));
  CHECK(std::ranges::any_of(rows, [](const auto& row) { return row[0] == "GAGG" || row[0] == "AGGC"; }));
}

}  // namespace
}  // namespace sixma
