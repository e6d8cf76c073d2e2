#include "data/calls/call_reader.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "data/calls/call_filter.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

// The format, then "contig:position strand score coverage fraction" for each row; ! marks another
// modification.
std::string read_all(const std::string& text, const Modification& mark = kMarks[0]) {
  const auto shown = [](std::optional<double> value) { return value ? fmt::format("{:g}", *value) : "."; };
  CallReader reader(Input("calls", text), mark);
  std::string all(name_of(reader.format()));
  while (const auto call = reader.next()) {
    all += fmt::format("|{}{}:{} {} {} {} {}", call->of_mark ? "" : "!", call->contig, call->position,
                       !call->strand                   ? '.'
                       : call->strand == Strand::kPlus ? '+'
                                                       : '-',
                       shown(call->score), shown(call->coverage), shown(call->fraction));
  }
  return all;
}

std::string methyl_row(std::string_view code, std::string_view counts = "12\t75.00\t9\t3\t0\t0\t0\t0\t0") {
  return fmt::format("c\t20\t21\t{}\t12\t-\t20\t21\t255,0,0\t{}\n", code, counts);
}

}  // namespace

TEST_CASE("GFF counts from 1, and only its type says what was called") {
  const std::string gff =
      "##gff-version 3\n"
      "c\tkinModCall\tm6A\t21\t21\t33\t+\t.\tcoverage=12;context=ACGT;frac=0.9;fracLow=0.5;fracUp=1.000\n"
      "c plasmid\tkinModCall\tm4C\t30\t30\t40\t-\t.\tcontext=ACGT;coverage=7\n"
      "c\tkinModCall\tmodified_base\t31\t31\t.\t-\t.\t.\n"
      "##FASTA\n>c\nACGT\n";
  CHECK(read_all(gff) == "GFF|c:20 + 33 12 0.9|!c:29 - 40 7 .|!c:30 - . . .");
  CHECK(read_all(gzip(gff), kMarks[1]) == "GFF|!c:20 + 33 12 0.9|c:29 - 40 7 .|!c:30 - . . .");
  CHECK(read_all("c;x;M6A;21;21;33,5;+;.;\"coverage=12;frac=0.9\"\n") == "GFF|c:20 + 33.5 12 0.9");
}

TEST_CASE("bedMethyl has its coverage in column 10 and a percentage in column 11") {
  const std::string expected = "bedMethyl|c:20 - 12 12 0.75";
  for (const char* code : {"a", "a,GATC,1", "28871", "6mA", "A", "."})
    CHECK(read_all(methyl_row(code)) == expected);
  for (const char* code : {"m", "h,CG,0", "21839", "5mC", "f"})
    CHECK(read_all(methyl_row(code)) == "bedMethyl|!c:20 - 12 12 0.75");
  CHECK(read_all(methyl_row("21839"), kMarks[1]) == expected);
  CHECK(read_all(methyl_row("m,CG,0"), kMarks[2]) == expected);
  CHECK(read_all(methyl_row("a", "12 75.00 9 3 0 0 0 0 0")) == expected);
  CHECK(read_all(methyl_row("a", "12\t75")) == expected);
  CHECK(read_all(methyl_row("a", "12\t75,00\t9")) == expected);
  CHECK(read_all(methyl_row("a", "12\t0.75\t0")) == "bedMethyl|c:20 - 12 12 0.0075");
  CHECK(read_all(methyl_row("a", "12\t\t9\t3")) == "bedMethyl|c:20 - 12 12 .");
  CHECK(read_all(methyl_row("a", "0\tnan\t0")) == "bedMethyl|c:20 - 12 0 .");
}

TEST_CASE("BED reads alike however it was saved") {
  const char* titled =
      "track name=mine\n# made\nMy 6mA sites, run "
      "2\nchrom\tstart\tend\nc\t20\t21\t.\t.\t-\nchrom\tstart\tend\n";
  for (const char* text :
       {"c\t20\t21\tx\t\t-\n", "c 20 21 x  -", "c,20,21,x,.,-\r\n\r\n", "\"c\";20;21;;;-\n;;;\n",
        "c\t2e+01\t21\t.\t.\t-\t0.97\n", titled, "c\t20\t21\t.\t.\t-\t20\t21\t0\t1\t1\t0\n"}) {
    CAPTURE(text);
    CHECK(read_all(text) == "BED|c:20 - . . .");
  }
  CHECK(read_all("c\t5000000000\t5000000001\nc\t1\t2\tm4C\t7\t+\n") ==
        "BED|c:5000000000 . . . .|!c:1 + 7 . .");
  CHECK(read_all("c 1 2 m 9 +\nc 1 2 h,CG,0 9 +\nc 3 4 21839 9 +\n", kMarks[2]) ==
        "BED|c:1 + 9 . .|!c:1 + 9 . .|c:3 + 9 . .");
}

TEST_CASE("a bad file of calls is refused with its line and the cause") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "has no calls"},
      {">c\nACGT\n", "line 1: this is FASTA"},
      {"c\t20\t21\t0.0\t20\n", "line 1: column 4 has the number"},
      {"c\t20\t21\t0.93\t20\t+\n", "as in bedGraph"},
      {"chrom,start,end,label\nc,20,21,0\n", "line 2: column 4 has the number"},
      {"c\t20\t61\n", "line 1: the call runs from 20 to 61"},
      {"c\t21\t21\n", "BED counts from 0"},
      {"c\t20\n", "line 1: "},
      {"c\t20\t21\nc\tx\t22\n", "line 2: "},
      {"c\t20\t21\t80\t8\t2\n", "has the strand"},
      {"c\t20.5\t21\n", "whole number"},
      {"c\t20\t21\t.\thigh\t+\n", "is not a score"},
      {"track type=bedGraph\nc\t20\t21\t0\n", "is bedGraph"},
      {"c\tx\tm6A\t0\t0\t33\t+\t.\t.\n", "counts from 1"},
      {"c\tx\tm6A\t5\t5\t33\t+\t.\tfrac=85\n", "fraction from 0 to 1"},
      {methyl_row("a", "12\t750\t9"), "is not a percentage"},
      {methyl_row("a") + "c\t30\t31\ta\t12\n", "is not a call like the rows above"}};
  for (const auto& [text, cause] : cases) {
    const std::string error = error_of([&] { read_all(text); });
    CHECK_MESSAGE(contains(error, cause), error);
  }
}

TEST_CASE("a call that fails a filter is doubtful, never unmodified") {
  RowCounts counts;
  const auto judge = [&](CallFormat format, const Call& call) {
    return CallFilter().for_format(format).judge(call, format, counts);
  };
  CHECK(judge(CallFormat::kGff, {.score = 30}) == Evidence::kModified);
  CHECK(judge(CallFormat::kGff, {.score = 29}) == Evidence::kDoubtful);
  CHECK(judge(CallFormat::kGff, {}) == Evidence::kDoubtful);
  CHECK(judge(CallFormat::kGff, {.of_mark = false, .score = 99}) == Evidence::kDoubtful);
  CHECK(judge(CallFormat::kBed, {.score = 0}) == Evidence::kModified);
  constexpr CallFormat kMethyl = CallFormat::kBedMethyl;
  CHECK(judge(kMethyl, {.coverage = 10, .fraction = 0.5}) == Evidence::kModified);
  CHECK(judge(kMethyl, {.coverage = 10, .fraction = 0.49}) == Evidence::kDoubtful);
  CHECK(judge(kMethyl, {.coverage = 20, .fraction = 0.05}) == Evidence::kUnmodified);
  CHECK(judge(kMethyl, {.coverage = 9, .fraction = 1}) == Evidence::kDoubtful);
  CHECK(judge(kMethyl, {.coverage = 9, .fraction = 0}) == Evidence::kNone);
  CHECK(judge(kMethyl, {.of_mark = false, .coverage = 20, .fraction = 0}) == Evidence::kNone);
  CHECK(std::vector{counts.rows, counts.other_mark, counts.low_coverage, counts.unmodified, counts.low_score,
                    counts.low_fraction,
                    counts.modified} == std::vector<std::uint64_t>{11, 2, 2, 1, 2, 1, 3});
}

}  // namespace sixma
