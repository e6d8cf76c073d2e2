#include <doctest/doctest.h>

#include "tests/support/program.hpp"

namespace sixma {
namespace {

std::string offers(const std::string& words) {
  return run(TempDir(), "sixma --complete " + words + " | cut -f 1 | paste -s -d ' '").out;
}

TEST_CASE("completion offers what the parser would take next") {
  CHECK(offers("co") == "compare combine\n");
  CHECK(offers("--v") == "--version\n");
  CHECK(offers("--parse-only sc") == "scan\n");
  CHECK(offers("train --ep") == "--epochs\n");
  CHECK(offers("train --arch ''") == "cnn ricepred markov i6ma-pred attention\n");
  CHECK(offers("scan --device c") == "cpu cuda\n");
  CHECK(offers("cv --folds ''") == "loo\n");
  CHECK(offers("predict -m ri") == "rice-attention rice :files\n");
  CHECK(offers("predict --threads ''") == "\n");
  CHECK(offers("predict --threads 2 --quiet ''") == ":files\n");
  CHECK(offers("train --positive a.fa b.fa ''") == ":files\n");
  CHECK(offers("scan genome.fa ''").starts_with("-h --help"));
  CHECK(offers("nonsense ''") == "\n");
}

TEST_CASE("the man page has every command's options, with dashes that a shell takes") {
  const Outcome page = run(TempDir(), "sixma --man");
  CHECK(contains(page.out, R"(.SS sixma select\-properties)"));
  CHECK(contains(page.out, R"(\fB\-m, \-\-model\fR \fINAME|FILE\fR (default rice))"));
  CHECK(contains(page.out, R"(\fB\-\-confidences\fR)"
                           "\n"));
}

TEST_CASE("--parse-only checks options, and touches no file") {
  const TempDir folder;
  CHECK(run(folder, "sixma --parse-only train --labelled absent.csv -o model").status == 0);
  CHECK(folder.names().empty());
  CHECK(run(folder, "sixma --parse-only train --labelled absent.csv -o model --epocs 3").status == 2);
  CHECK(run(folder, "sixma --parse-only train --labelled absent.csv -o model --arch rnn").status == 2);
}

}  // namespace
}  // namespace sixma
