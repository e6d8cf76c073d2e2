// The limits of docs/limits.md, under caps on time and memory that only a fault would reach.
#include <dlfcn.h>
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

constexpr std::size_t kLongestLine = (std::size_t{1} << 20) - 1;

// It reserves terabytes, so it cannot start under a cap on address space.
bool under_address_sanitizer() { return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

struct Capped {
  Capped() { folder.write("data.csv", windows(41)); }

  std::string windows(std::size_t length) {
    std::string rows;
    for (int row = 0; row < 16; ++row)
      rows += fmt::format("{}A{},{}\n", random_letters(random, length / 2),
                          random_letters(random, length / 2), row % 2);
    return rows;
  }

  // Each command reads the file `in`, and writes the file `out`.
  Outcome outcome_of(const std::string& command, const std::string& input, int megabytes = 1000) const {
    folder.write("in", input);
    return run(
        folder,
        fmt::format("rm -f out; {} timeout 300 sixma {} -o out",
                    under_address_sanitizer() ? "" : fmt::format("ulimit -s 8192 -v {}000;", megabytes),
                    command));
  }

  void works(const std::string& command, const std::string& input = "") const {
    const Outcome outcome = outcome_of(command + " --threads 2 --device cpu", input);
    CHECK_MESSAGE(outcome.status == 0, command, ": ", outcome.err);
  }

  void check_refused(const Outcome& outcome, std::string_view cause) const {
    CHECK((outcome.status == 1 || outcome.status == 2));
    CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
    CHECK(folder.names() == std::vector<std::string>{"data.csv", "in"});
  }

  void refuses(const std::string& command, const std::string& input, std::string_view cause) const {
    CAPTURE(command);
    check_refused(outcome_of(command, input), cause);
  }

  TempDir folder;
  std::mt19937 random{1};
};

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string padded(std::string line, std::size_t length) {
  return line.append(length - line.size(), 'x') + '\n';
}

}  // namespace

TEST_CASE_FIXTURE(Capped, "windows have 11 to 255 bases") {
  for (const int length : {11, 255}) works("train --labelled in --epochs 1", windows(length));
  for (const int length : {9, 257, 100'001})
    refuses("train --labelled in", windows(length), "from 11 to 255");
}

TEST_CASE_FIXTURE(Capped, "a row or a header may fill a megabyte, and a table have 20,000 columns") {
  const std::string window = random_window(random);
  const auto table = [&](std::size_t length) { return "seq,note\n" + padded(window + ",", length); };
  const auto fasta = [&](std::size_t length) { return padded(">a ", length) + window; };
  for (const std::string& text : {table(kLongestLine), fasta(kLongestLine), window + repeated(",7", 19'999)})
    works("predict in", text);
  for (const std::size_t length : {kLongestLine + 1, 10 * kLongestLine}) {
    refuses("predict in", table(length), "line 2: the line is longer than the limit of 1,048,575");
    refuses("predict in", fasta(length), "line 1: the header is over a megabyte");
    refuses("scan data.csv --regions in", padded("c\t1\t2\t", length), "longer than the limit");
  }
  refuses("predict in", window + repeated(",7", 20'000), "over 20,000 columns");
}

TEST_CASE_FIXTURE(Capped, "a table has up to 256 properties") {
  std::string header = "name";
  std::string row = "p";
  for (int dimer = 0; dimer < 16; ++dimer) {
    header += fmt::format(",{}{}", "ACGT"[dimer / 4], "ACGT"[dimer % 4]);
    row += fmt::format(",{}", dimer);
  }
  const std::string train = "train --labelled data.csv --epochs 1 --properties in";
  works(train, header + repeated('\n' + row, 256));
  refuses(train, header + repeated('\n' + row, 257), "more than 256 properties");
  refuses(train, header + repeated('\n' + row, 2000), "at most 2,000 lines");
}

TEST_CASE_FIXTURE(Capped, "a small file that unpacks to gigabytes is refused before it fills memory") {
  const auto swollen = [](const std::string& text) {
    return repeated(gzip(repeated(text, 1'000'000 / text.size())), 3000);
  };
  refuses("compare in in", swollen("["), "too large for a result");
  refuses("compare in in", swollen(" "), "too large for a result");
  const std::string titles = swollen(padded("", 500'000));
  refuses("select-properties --labelled data.csv --properties in", titles, "at most 2,000 lines and 1 MiB");
  refuses("predict in", titles, "is not DNA");
}

TEST_CASE_FIXTURE(Capped, "options that set a job's size are refused past their limits") {
  const std::pair<const char*, const char*> cases[] = {{"train --batch 16385", "1 to 16384"},
                                                       {"train --epochs 100001", "1 to 100000"},
                                                       {"train --ensemble 101", "1 to 100"},
                                                       {"train --threads 1025", "1 to 1024"},
                                                       {"train --threads 99999999999999999999", "1 to 1024"},
                                                       {"cv --repeats 1001", "1 to 1000"},
                                                       {"cv --folds 2000000000", "too little data"}};
  for (const auto& [command, cause] : cases)
    refuses(fmt::format("{} --labelled data.csv", command), "", cause);
  refuses("cv --labelled in --arch markov --split random --folds 101 --repeats 1000",
          repeated(windows(41), 16), "the most is 100000");
}

TEST_CASE_FIXTURE(Capped, "too little address space is an error that leaves no file" *
                              doctest::skip(under_address_sanitizer())) {
  const std::string many = repeated(windows(41), 300);
  CHECK(outcome_of("predict in --device cpu --threads 1", many, 200).status == 0);
  CHECK(outcome_of("predict in --device cpu --threads 48", many).status == 0);
  check_refused(outcome_of("predict in --device cpu --threads 1024", many), "Thread creation failed");
  check_refused(outcome_of("predict in --device cpu --threads 1 --scorer tables", many, 300),
                "raise `ulimit -v`");
}

}  // namespace sixma
