#include <doctest/doctest.h>

#include <cmath>
#include <cstring>

#include "tests/support/planted.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

struct Features {
  Features() {
    folder.write("sites.fa", ">=a\nAAAAAAAAACG\n>b\nAAAAANAAAAA\n");
    folder.write("others.fa", ">c\nttttttttttt\n");
  }
  Outcome features(const std::string& options) const { return run(folder, "sixma features " + options); }

  TempDir folder;
  std::string labelled = " --crop 1 --positive sites.fa --negative others.fa";
};

TEST_CASE_FIXTURE(Features, "a feature table has a row for each record") {
  const Outcome outcome = features("--descriptor nac" + labelled);
  CHECK(outcome.out ==
        "id\tlabel\tNAC.A\tNAC.C\tNAC.G\tNAC.T\n=a\t1\t0.8888889\t0."
        "11111111\t0\t0\nb\t1\tNA\tNA\tNA\tNA\nc\t0\t0\t0\t0\t1\n");
  CHECK(contains(outcome.err, "their rows hold no values"));
  CHECK(features("--descriptor NAC others.fa --format csv").out == "id,NAC.A,NAC.C,NAC.G,NAC.T\nc,0,0,0,1\n");
  CHECK(contains(features("--descriptor NAC sites.fa --format csv").out, "'=a"));
}

TEST_CASE_FIXTURE(Features, "LIBSVM rows are sparse and count columns from one") {
  REQUIRE(features("-d NAC,DNC -o x.libsvm" + labelled).status == 0);
  CHECK(folder.read("x.libsvm") == "+1 1:0.8888889 2:0.11111111 5:0.875 6:0.125\n-1 4:1 20:1\n");
}

TEST_CASE_FIXTURE(Features, "a NumPy file holds the matrix, then the labels") {
  REQUIRE(features("-d NAC -o x.npy" + labelled).status == 0);
  const std::string bytes = folder.read("x.npy");
  float values[3][4];
  REQUIRE(bytes.size() == 128 + sizeof values + 128 + 3);
  CHECK(bytes.starts_with("\x93NUMPY"));
  CHECK(bytes[8] + 10 == 128);
  CHECK(contains(bytes.substr(0, 128), "'shape': (3, 4)"));
  std::memcpy(values, bytes.data() + 128, sizeof values);
  CHECK(values[0][1] == 1.0F / 9);
  CHECK(std::isnan(values[1][0]));
  CHECK(values[2][3] == 1);
  CHECK(bytes.ends_with(std::string{'\n', 1, 1, 0}));
}

TEST_CASE_FIXTURE(Features, "the CNN's encodings are exported in its channel order") {
  const auto lines = split(features("-d monomer,dimer,dpp,density others.fa").out, '\n');
  REQUIRE(lines.size() == 2);
  CHECK(split(lines[1], '\t').size() == 1 + 11 * 4 + 10 * 16 + 10 * 9 + 11 * 4);
  CHECK(lines[0].starts_with("id\tmonomer.1.A\tmonomer.1.T\tmonomer.1.G\tmonomer.1.C\t"));
  CHECK(lines[1].starts_with("c\t0\t1\t0\t0\t"));
  CHECK(lines[0].ends_with("density.11.density"));
  CHECK(lines[1].ends_with("\t0\t0\t0\t1"));
}

TEST_CASE_FIXTURE(Features, "features keep their order with any threads, and a report samples them") {
  folder.write("data.csv", as_table(planted_data(9000, 1)));
  const Outcome one = features("-d Markov --labelled data.csv --threads 1");
  CHECK(split(one.out, '\n').back().starts_with("9000\t1\t"));
  CHECK((one.out == features("-d Markov --labelled data.csv --threads 3").out));
  CHECK(features("-d Markov,NCP --labelled data.csv --report r.html").out.empty());
  for (const char* part : {"4,000 of 9,000", "Markov: 40 columns", "NCP: 123 columns", "positives</span>"})
    CHECK(contains(folder.read("r.html"), part));
}

TEST_CASE_FIXTURE(Features, "wrong use of features leaves no file") {
  for (const char* options :
       {"-d XYZ others.fa", "-d NAC", "-d NAC others.fa --positive sites.fa", "-d NAC others.fa --crop 3",
        "-d NAC,nac others.fa", "-d NAC others.fa --report x"})
    CHECK(features(options + std::string(" -o x")).status == 2);
  folder.write("long.fa", ">d\nAAAAAAAAAAAAA\n");
  CHECK(contains(features("-d NAC --positive sites.fa --negative long.fa -o x").err,
                 "the first window has 11"));
  CHECK(folder.names() == std::vector<std::string>{"long.fa", "others.fa", "sites.fa"});
}

}  // namespace
}  // namespace sixma
