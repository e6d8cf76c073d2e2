#include "data/window_reader.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

using doctest::Contains;

const std::string kFirst = "GGTCATGTGGGTCGTGGGCGAGGGAGGGGAGACCGTGGAAG";
const std::string kSecond = "TTATCTTCCAGACGTACTGCAGCCCCGCCGGCGGTGGCGGT";

// {0} and {1} stand for the two windows.
std::string with_windows(std::string_view form) { return fmt::format(fmt::runtime(form), kFirst, kSecond); }

// Each record as id:window:label, with the two windows as {0} and {1} again.
std::string read_all(std::string_view form, Labels labels = Labels::kIgnored) {
  const std::string text = with_windows(form);
  WindowReader reader({Input("in.txt", text)}, {}, labels);
  std::vector<std::string> records;
  while (const auto batch = reader.next())
    for (std::size_t i = 0; i < batch->size(); ++i) {
      const std::string_view letters = batch->letters(i);
      records.push_back(fmt::format("{}:{}", batch->id(i),
                                    letters == kFirst    ? "{0}"
                                    : letters == kSecond ? "{1}"
                                                         : letters));
      if (!batch->labels.empty()) records.back() += fmt::format(":{}", batch->labels[i]);
    }
  return fmt::format("{}", fmt::join(records, " "));
}

std::string read_labelled(std::string_view form) { return read_all(form, Labels::kInFile); }

}  // namespace

TEST_CASE("every form of a file with ids gives the same records") {
  for (const std::string_view form : {
           ">a\n{0}\n>b\n{1}\n",
           "\xEF\xBB\xBF>a first\r\n{0} \r\n\r\n\xEF\xBB\xBF> b\tsecond\r\n{1}",
           "A title\n\n;comment\n>a\r{0}\r>b\r{1}\r",
           ">a {0}\n{0}\n>b {1}\n{1}\n",
           "a\t{0}\nb\t{1}\n",
           "a   {0}\nb {1}\n",
           "{0},a\n{1},b\n",
           "GAGG windows, 2 of them\n\nSequence;Name\n;\n{0};a\n{1};b\n;\n",
           "sep=,\n\"id\",\"seq\",\"note\"\n\"a\",\"{0}\",\"two\nlines\"\n\"b\",\"{1}\",\n",
           "\"seq\",\"label\"\n\"a\",\"{0}\",1\n\"b\",\"{1}\",0\n",
           "#id\tseq\na\t{0}\n# a comment\n#id\tseq\nb\t{1}\n",
           "id,other,sequence\na,{1},{0}\nb,{0},{1}\n",
           ",,\n,gene|x\na|{0}\nb|{1}\n",
       }) {
    CAPTURE(form);
    CHECK(read_all(form) == "a:{0} b:{1}");
  }
  CHECK(read_all(">a,{0}\n#b,{1}\n") == ">a:{0} #b:{1}");
}

TEST_CASE("records without ids are numbered") {
  for (const std::string_view form :
       {"{0}\n{1}", "Sequence list of rice\nseq\n{0}\n\n{1}\n", "data,label\n{0},1\n{1},0\n",
        "{0} 1\n{1} 0\n", "0,1\n{0},1\n{1},0\n", "chrom\tsequence\nChr1\t{0}\nChr1\t{1}\n"}) {
    CAPTURE(form);
    CHECK(read_all(form) == "1:{0} 2:{1}");
  }
}

TEST_CASE("labels are found by name or content, in every spelling") {
  for (const std::string_view form : {
           "data,label\n{0},1\n{1},0\n",
           "index\tlabel\ttext\n1\t1\t{0}\n2\t0\t{1}\n",
           "seq;labels\n{0};+1\n{1};-1\n",
           "POSITIVE {0}\nNegative {1}\n",
           "{0};1,0\n{1};0,0\n",
           "fold,seq,methylated\n1,{0},True\n0,{1},FALSE\n",
           "sequence\tlabel\tchrom\tstart\tstrand\n{0}\t1.0\t1\t0\t+\n{1}\t0.0\t1\t1\t-\n",
           ">1 label=1\n{0}\n>2 label=0\n{1}\n",
       }) {
    CAPTURE(form);
    CHECK(read_labelled(form) == "1:{0}:1 2:{1}:0");
  }
}

TEST_CASE("doubtful labels are refused by name") {
  CHECK_THROWS_WITH(read_labelled("seq,label\n{0},1\n{1},maybe\n"),
                    Contains("in.txt, line 3: record 2 has the label 'maybe'"));
  CHECK_THROWS_WITH(read_labelled("{0},yes\n{1},no\n"), Contains("'yes'"));
  CHECK_THROWS_WITH(read_labelled("seq,label\n{0},1\n{1},\n"), Contains("has the label ''"));
  CHECK_THROWS_WITH(read_labelled("{0},1,0\n{1},0,1\n"), Contains("ambiguous whether column 2 or 3"));
  for (const std::string_view form : {"seq,methylated,replicate\n{0},yes,1\n{1},no,1\n",
                                      "seq,methylated,replicate\n{0},1,1\n{1},0,1\n{0},1,1\n{1},NA,1\n"})
    CHECK_THROWS_WITH(read_labelled(form), Contains("ambiguous whether column 2 or 3 holds the label"));
  CHECK_THROWS_WITH(read_labelled("{0},1\n{1},0\n{1},-1\n"), Contains("three classes"));
  CHECK_THROWS_WITH(read_labelled(">a\n{0}\n"), Contains("has no labels"));
  CHECK_THROWS_WITH(read_all("seq,label\n{0},1\n{1},0\n", Labels::kAllPositive), Contains("--labelled"));
}

TEST_CASE("a file of both classes is not taken as one, though nothing names its labels") {
  std::string sorted;
  for (int row = 0; row < 1500; ++row) sorted += "1,{0},1\n";
  for (const std::string& form : std::vector<std::string>{
           "{0},1\n{1},0\n", "{0} 0\n{1} 1\n", "0\t{0}\t+1\n1\t{1}\t-1\n", "0,1\n{0},1\n{1},0\n",
           "seq,methylated\n{0},True\n{0},NA\n{1},False\n", ">a|1|train\n{0}\n>b|0|train\n{1}\n",
           ">0 label=0\n{0}\n>1 label=1\n{1}\n", ">1\n{0}\n>0\n{1}\n", sorted + "1,{1},0\n"})
    for (const Labels labels : {Labels::kAllPositive, Labels::kAllNegative}) {
      CAPTURE(form.substr(0, 50));
      CHECK_THROWS_WITH(read_all(form, labels), Contains("give a file of both classes with --labelled"));
    }
  for (const std::string_view form :
       {"0,{0}\n1,{1}\n", "0,{0}\n1,{1}\n2,{1}\n", ">0\n{0}\n>1\n{1}\n", ">1\n{0}\n>2\n{1}\n",
        "1 {0}\n1 {1}\n", "seq,in_gene\n{0},1\n{1},0\n", ">a strand=1\n{0}\n>b strand=-1\n{1}\n"}) {
    CAPTURE(form);
    CHECK(read_all(form, Labels::kAllNegative).ends_with("{1}:0"));
  }
}

TEST_CASE("a faulty record is reported, even where a title could stand") {
  CHECK_THROWS_WITH(read_all("ACGT\n{0}\n"),
                    Contains("line 1: record 1 has 4 bases, but the model takes windows of 41"));
  CHECK_THROWS_WITH(read_all("ACGT\nACGT\n"), Contains("has 4 bases"));
  CHECK_THROWS_WITH(read_all("id,seq\na,\nb,{0}\n"), Contains("line 2: record 'a' has 0 bases"));
  CHECK_THROWS_WITH(read_all("gene,kmer\na,\nb,{0}\n"), Contains("line 2: record 'a' has 0 bases"));
  CHECK_THROWS_WITH(read_all("{0},1\n#VALUE!,0\n"), Contains("line 2: record 2 is not DNA: '#VALUE!'"));
  CHECK_THROWS_WITH(read_all("#N/A\n{0}\n"), Contains("line 1: record 1 is not DNA: '#N/A'"));
  CHECK_THROWS_WITH(read_all("a,#REF!\nb,{0}\n"), Contains("line 1: record 'a' is not DNA"));
  CHECK_THROWS_WITH(read_all(std::string(41, '?') + "\n{0}\n"), Contains("line 1: record 1 is not DNA"));
  CHECK_THROWS_WITH(read_all("oops,1\n{0},0\n"), Contains("line 1: record 1 is not DNA"));
  CHECK_THROWS_WITH(read_all("MKVLAAGIVGLLLAQPEFSERDWLTHYPEMKVLAAGIVGLL\n{0}\n"),
                    Contains("line 1: record 1 is not DNA"));
  CHECK_THROWS_WITH(read_all(">a\n>b\n{0}\n"), Contains("line 1: record 'a' has 0 bases"));
  CHECK_THROWS_WITH(read_all("{0}\n>b\n{0}\n"), Contains("line 2"));
  CHECK_THROWS_WITH(read_all("{0},{1}\n"), Contains("ambiguous whether column 1 or 2"));
  CHECK_THROWS_WITH(read_all("@a\n{0}\n+\nIIII\n"), Contains("FASTQ"));
  CHECK_THROWS_WITH(read_all("Just a note\n"), Contains("is not DNA"));
  CHECK_THROWS_WITH(read_all("\n \n"), Contains("in.txt is empty"));
}

TEST_CASE("a line as long as a chromosome is measured and sent to scan") {
  for (const std::string header : {"", ">Chr1\n"})
    CHECK_THROWS_WITH(read_all(header + std::string(3'000'000, 'A')),
                      Contains("has 3000000 bases, but the model takes windows of 41; `sixma scan`"));
}

TEST_CASE("damaged files are read or refused, and never give a malformed batch") {
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text =
        with_windows(round % 2 == 0 ? "id,seq,label\n\"a\",{0},1\nb,{1},0\n" : ">a|1\n{0}\n>b|0\n{1}\n");
    for (int edit = 0; edit < 2; ++edit)
      text.replace(random() % text.size(), random() % 2, random_letters(random, 1, ",;\t \"\n\r>#N1|\xEF"));
    const std::string error = error_of([&] {
      WindowReader reader({Input("in.txt", text)}, {}, Labels::kInFile);
      while (const auto batch = reader.next()) {
        CHECK(batch->all_letters.size() == 41 * batch->labels.size());
        CHECK(batch->windows.size() + reader.skipped().total() == batch->size());
      }
      ++accepted;
    });
    CHECK_MESSAGE((error == "no error" || error.find("in.txt") != std::string::npos), error);
  }
  CHECK(accepted > 10);
}

TEST_CASE("a job's size is exact when small, and close when large, compressed or not") {
  std::mt19937 random(4);
  std::string block;
  for (int i = 0; i < 1000; ++i) block += random_window(random) + '\n';
  for (const std::string& packed : {block, gzip(block), bgzip(block)}) {
    std::string many;
    for (int i = 0; i < 500; ++i) many += packed;
    CHECK(WindowReader({Input("a", packed), Input("b", packed)}, {}).estimate_records() == 2000);
    CHECK(WindowReader({Input("a", many)}, {}).estimate_records() == doctest::Approx(500'000).epsilon(0.03));
  }
}

TEST_CASE("a data set takes its length and centre from the data, and counts what it leaves out") {
  const TempDir dir;
  const DataFiles files{.positive = {dir.write("p", "AAAAACAAAAA\nAAAAANAAAAA\nAAAAAGAAAAA\n")},
                        .negative = {dir.write("n", "tttttcttttt\n")},
                        .labelled = {dir.write("l", "GGGGGAGGGGG,0\nGGGGGCGGGGG,1\n")}};
  const Dataset data = read_dataset(files, std::nullopt);
  CHECK(data.shape == WindowShape{11, 'C'});
  CHECK(data.labels == std::vector<std::uint8_t>{1, 0, 1});
  CHECK(data.windows.letters(2) == "GGGGGCGGGGG");
  CHECK(data.skipped.describe(data.shape) ==
        "skipped 3 windows (1 with N or another ambiguous letter, 2 whose centre base is not C)");
  CHECK_THROWS_WITH(read_dataset(files, WindowShape{11, 'T'}), Contains("no window of"));
  CHECK_THROWS_WITH(read_dataset({.positive = {dir.write("even", "AAAAAACCCCCC\n")}}, std::nullopt),
                    Contains("odd number"));
  CHECK_THROWS_WITH(read_dataset({.positive = {dir.path("p"), dir.write("long", kFirst)}}, std::nullopt),
                    Contains("has 41 bases, but the first window has 11"));
}

}  // namespace sixma
