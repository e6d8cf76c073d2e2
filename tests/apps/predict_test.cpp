#include <fmt/format.h>

#include <algorithm>

#include "data/window_reader.hpp"
#include "tests/apps/scoring.hpp"
#include "tests/support/public_data.hpp"

namespace sixma {
namespace {

using Row = std::vector<std::string>;

struct Predicting : Scoring {
  Predicting() { folder.write("clean.fa", clean); }

  const std::string first = random_window(random);
  const std::string second = random_window(random);
  const std::string clean = fasta_record("a", first) + fasta_record("b", second);
};

TEST_CASE_FIXTURE(Predicting, "predict gives the clean file's result for every form of it") {
  const std::string expected = output_of("sixma predict $M clean.fa");
  const Table table = table_of(expected);
  REQUIRE(table.size() == 3);
  CHECK(table[0] == Row{"id", "sequence", "score", "call"});
  CHECK(table[2] == Row{"b", second, table[2][2], std::stof(table[2][2]) > 0.5 ? "positive" : "negative"});
  CHECK(table[1][2] != table[2][2]);

  for (const std::string& form : {
           fasta_record("a", first, 10) + "\n\n" + fasta_record("b", second, 30),
           fmt::format("\xEF\xBB\xBF>a\r\n{}\r\n>b\r\n{}", first, second),
           fmt::format("My windows\n\nid;seq;labels\n\"a\";\"{}\";1\n;;\nb;{};0\n", first, second),
           gzip(clean.substr(0, 20)) + gzip(clean.substr(20)),
           bgzip(clean.substr(0, 20)) + bgzip(clean.substr(20)),
       }) {
    folder.write("my windows.any", form);
    CHECK(output_of("sixma predict $M 'my windows.any'") == expected);
    CHECK(output_of("cat 'my windows.any' | sixma predict $M -") == expected);
  }
  CHECK(output_of("tr ACGT acgt < clean.fa | sixma predict $M -") == expected);
  CHECK(output_of("sixma predict $M <(head -2 clean.fa) <(tail -2 clean.fa)") == expected);
}

TEST_CASE_FIXTURE(Predicting, "predict keeps unusable windows as NA, and counts them even when quiet") {
  const std::string with_n = std::string(first).replace(3, 1, "N");
  const std::string with_c = std::string(first).replace(20, 1, "C");
  folder.write("bad.fa", fasta_record("n", with_n) + fasta_record("c", with_c));
  const Outcome outcome = shell("sixma predict $M -q --confidences bad.fa clean.fa");
  const Table table = table_of(outcome.out);
  REQUIRE(table.size() == 5);
  CHECK(table[0].back() == "dimer");
  CHECK(table[1] == Row{"n", with_n, "NA", "NA", "NA"});
  CHECK(table[2] == Row{"c", with_c, "NA", "NA", "NA"});
  CHECK(table[4] == table_of(output_of("sixma predict $M --confidences clean.fa"))[2]);
  CHECK(contains(outcome.err, "1 with N or another ambiguous letter, 1 whose centre base is not A"));
  check_fails("sixma predict $M bad.fa", 1, "no window of bad.fa is usable");
}

TEST_CASE_FIXTURE(Predicting, "predict says what is wrong with an input, and writes nothing") {
  const std::string packed = bgzip(clean);
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "in is empty"},
           {gzip(clean).substr(0, 40), "in is truncated"},
           {packed.substr(0, packed.size() - bgzip("").size()), "in is truncated"},
           {">p\nMKVLAAGIVGLLLAQPEFSERDWLTHYPEMKVLAAGIVGLL\n", "in, line 1: record 'p' is not DNA"},
           {std::string(100, '\0'), "binary file, not DNA"},
           {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
           {clean + fasta_record("c", first.substr(1)),
            "line 5: record 'c' has 40 bases, but the model takes windows of 41"},
           {fasta_record("c", first + second), "82 bases, but the model takes windows of 41; `sixma scan`"},
       }) {
    folder.write("in", bytes);
    check_fails("sixma predict $M in -o out", 1, message);
    CHECK(folder.names() == Row{"clean.fa", "in"});
  }
  check_fails("sixma predict $M clean.fa missing.fa", 1, "cannot read missing.fa");
  check_fails("sixma predict $M", 2, "required");
  check_fails("sixma predict $M clean.fa -o out.xlsx", 2, "end the name in .tsv or .csv");
  check_fails("sixma predcit clean.fa", 2, "'predcit' is not a subcommand");
}

TEST_CASE_FIXTURE(Predicting, "predict gives one right row a record, around the size of a batch") {
  const Table scored = table_of(output_of("sixma predict $M clean.fa"));
  const std::string unusable(41, 'N');
  constexpr std::size_t kBatch = WindowReader::kBatchRecords;
  for (const std::size_t count : {std::size_t{1}, kBatch - 1, kBatch, kBatch + 1, 3 * kBatch + 1}) {
    std::string fasta;
    std::string expected = "id\tsequence\tscore\tcall\n";
    for (std::size_t i = 0; i < count; ++i) {
      // Most are unusable, which costs no scoring.
      const bool usable = i % 1000 == 0 || i + 3 > count || i / 2 == kBatch / 2 - 1;
      const Row& row = usable ? scored[1 + i % 2] : Row{"a", unusable, "NA", "NA"};
      fasta += fasta_record(row[0], row[1]);
      expected += row[0] + '\t' + row[1] + '\t' + row[2] + '\t' + row[3] + '\n';
    }
    folder.write("many.fa", fasta);
    CHECK((output_of("sixma predict $M many.fa") == expected));
  }
}

TEST_CASE_FIXTURE(Predicting, "the output's extension picks its format, and ids stay text") {
  folder.write("ids.fa", fasta_record("=cmd()", first) + fasta_record("<script>,\"x\"", second));
  const Table table = table_of(output_of("sixma predict $M ids.fa"));
  CHECK(table[1][0] == "=cmd()");
  CHECK(output_of("sixma predict $M ids.fa -o out.CSV.gz && gzip -dc out.CSV.gz") ==
        fmt::format("id,sequence,score,call\n'=cmd(),{},{},{}\n\"<script>,\"\"x\"\"\",{},{},{}\n", first,
                    table[1][2], table[1][3], second, table[2][2], table[2][3]));
}

TEST_CASE_FIXTURE(Predicting,
                  "predict meets a full disk, a closed pipe, a signal and an output that is its input") {
  check_fails("sixma predict $M clean.fa > /dev/full", 1, "No space left");
  check_fails("ln -s clean.fa link && sixma predict $M clean.fa -o link", 1, "would overwrite the input");
  check_fails("sixma predict $M clean.fa >> clean.fa", 1, "would overwrite the input");
  CHECK(folder.read("clean.fa") == clean);

  const Outcome piped = shell("{ cat clean.fa; printf '>n\\n" + std::string(41, 'N') +
                              "\\n%.0s' {1..9000}; } | sixma predict $M -q - | head -1");
  CHECK(piped.status == 0);
  CHECK(piped.err.empty());

  // Opening the pipe for writing returns once sixma reads it, which is after it has opened its output.
  CHECK(output_of("mkfifo in; sixma predict $M in -o out & exec 3> in; ls -A | grep -c tmp; kill $!; wait "
                  "$!; echo $?") == "1\n143\n");
  CHECK(folder.names() == Row{"clean.fa", "in", "link"});
}

TEST_CASE_FIXTURE(Scoring, "predict gives Keras's scores and confidences for the published model" *
                               needs_public_data()) {
  const std::string keras = public_data("published/keras-outputs.tsv");
  const Table expected = table_of(output_of("cat " + keras));
  const Table table = table_of(output_of("sixma predict --device cpu --confidences --model " +
                                         public_data("published/i6ma-cnn.h5") + " " + keras));
  REQUIRE(table.size() == expected.size());
  CHECK(table[0] == Row{"id", "sequence", "score", "call", "monomer", "dimer", "dpp", "density"});
  double worst = 0;
  for (std::size_t row = 1; row < table.size(); ++row)
    for (std::size_t k = 0; k < 5; ++k)
      worst = std::max(worst,
                       std::abs(std::stod(table[row][k == 0 ? 2 : 3 + k]) - std::stod(expected[row][1 + k])));
  CHECK(worst < 1e-5);
}

}  // namespace
}  // namespace sixma
