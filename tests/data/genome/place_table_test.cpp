#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/calls/call_reader.hpp"
#include "data/genome/regions.hpp"
#include "data/genome/variant_reader.hpp"
#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

using doctest::Contains;
using Row = std::vector<std::string>;

std::string regions_of(const std::string& text) {
  static const TempDir folder;
  const Regions regions = Regions::parse(std::vector{folder.write("regions", text)});
  std::string all = fmt::format("{} contigs", regions.contig_count());
  for (const char* contig : {"1", "2", "Chr1", "Chr2"})
    for (const Region& region : regions.on(contig))
      all += fmt::format("|{}:{}-{}", contig, region.begin, region.end);
  return all;
}

std::string calls_of(const std::string& text) {
  CallReader reader(Input("calls", text), kMarks[0]);
  std::string all(name_of(reader.format()));
  while (const auto call = reader.next())
    all += fmt::format("|{}:{}{} {} {} {}", call->contig, call->position,
                       call->strand == Strand::kMinus ? '-' : '+', call->score.value_or(0),
                       call->coverage.value_or(0), call->fraction.value_or(0));
  return all;
}

std::string variants_of(const std::string& text) {
  const auto reader = open_variants(Input("variants", text));
  std::string all;
  for (Variant variant; reader->next(variant);)
    all += fmt::format("|{}:{} {}>{}", variant.contig, variant.position, variant.ref,
                       fmt::join(variant.alts, "/"));
  return all;
}

struct CleanFile {
  std::string (*read)(const std::string&);
  const char* header;
  const char* row;  // Of a contig, a 0-based start and an end.
  const char* title;
  const char* result;  // Of the same.
};

constexpr CleanFile kCleanFiles[] = {
    {regions_of, "chrom start end", "{0} {1} {2}", "2 contigs", "|{0}:{1}-{2}"},
    {calls_of, "chrom start end name score strand", "{0} {1} {2} 7 33 -", "BED", "|{0}:{1}- 33 0 0"},
    {calls_of, "seqid source type start end score strand phase attributes",
     "{0} kinModCall m6A {2} {2} 33 - . coverage=12;frac=0.5", "GFF", "|{0}:{1}- 33 12 0.5"},
    {calls_of,
     "chrom chromStart chromEnd name score strand thickStart thickEnd color valid_coverage percent_modified",
     "{0} {1} {2} a 12 - {1} {2} 255,0,0 12 75.00", "bedMethyl", "|{0}:{1}- 12 12 0.75"},
    {variants_of, "CHROM POS ID REF ALT QUAL", "{0} {2} rs1 A C,G 50", "", "|{0}:{2} A>C/G"}};

// The first row is the header. Columns move, or rows are numbered, as pandas and R do it.
void reshape(std::vector<Row>& rows, std::mt19937& random) {
  if (const auto seed = random(); seed % 2 == 0)
    for (Row& row : rows) std::ranges::shuffle(row, std::mt19937(seed));
  const auto numbering = random() % 3;
  for (std::size_t i = numbering == 1 ? 0 : 1; numbering != 0 && i < rows.size(); ++i)
    rows[i].insert(rows[i].begin(), i == 0 ? "" : std::to_string(i + numbering - 2));
}

std::string saved(std::vector<Row> rows, std::mt19937& random) {
  const std::string separator = random_letters(random, 1, "\t ,;");
  const std::string line_end = std::array{"\n", "\r\n", "\r"}.at(random() % 3);
  const bool quote_all = random() % 2 == 0;
  if (random() % 2 == 0) std::ranges::transform(rows[0], rows[0].begin(), upper);
  std::string text = random() % 2 == 0 ? "\xEF\xBB\xBF" : "";
  for (const char* above :
       {"##version 3", "track name=\"my sites\"", "Donn\xE9\x65s of 2024", "# a comment", ""})
    if (random() % 3 == 0) text += above + line_end;
  for (Row& row : rows) {
    for (std::string& cell : row)
      if (quote_all || cell.find(separator) != std::string::npos) cell = fmt::format("\"{}\"", cell);
    text += fmt::to_string(fmt::join(row, separator)) + line_end;
    if (random() % 4 == 0) text += fmt::format("{0}{0}{1}", separator, line_end);
  }
  return random() % 8 == 0 ? gzip(text) : text;
}

}  // namespace

TEST_CASE("regions, calls and variants read alike however their table was saved") {
  std::mt19937 random(9);
  for (int round = 0; round < 120; ++round)
    for (const CleanFile& file : kCleanFiles) {
      std::vector<Row> rows{split(file.header, ' ')};
      std::string expected = file.title;
      const std::string prefix = random() % 2 == 0 ? "Chr" : "";
      for (std::size_t start = 0; const char* contig : {"1", "1", "2"}) {
        start += 2 + random() % 2000;
        rows.push_back(split(fmt::format(fmt::runtime(file.row), prefix + contig, start, start + 1), ' '));
        expected += fmt::format(fmt::runtime(file.result), prefix + contig, start, start + 1);
      }
      reshape(rows, random);
      const std::string text = saved(rows, random);
      CAPTURE(text);
      REQUIRE(file.read(text) == expected);
    }
}

TEST_CASE("row numbers are never taken for contigs, also without names for the columns") {
  for (const char* text : {"\"V1\" \"V2\" \"V3\"\n\"1\" 2 100 130\n\"2\" 2 500 520\n",
                           ",0,1,2\n0,2,100,130\n1,2,500,520\n", "0\t1\t2\n2\t100\t130\n2\t500\t520\n"})
    CHECK(regions_of(text) == "1 contigs|2:100-130|2:500-520");
  CHECK(regions_of("1\tChr2\t100\t130\n") == "1 contigs|Chr2:100-130");
  CHECK(calls_of("0\tChr1\t20\t21\t7\t33\t-\n") == "BED|Chr1:20- 33 0 0");
  CHECK_THROWS_WITH(regions_of("1\t2\t100\t130\n2\t2\t500\t520\n"),
                    Contains("line 1: it is ambiguous whether column 1 holds contigs or row numbers"));
  CHECK(regions_of("1\t2\t100\t130\n1\t200\t300\t960\n") == "1 contigs|1:2-100|1:200-300");
  CHECK(regions_of("1\t0\t100\t100\n2\t0\t50\t50\n") == "2 contigs|1:0-100|2:0-50");
}

TEST_CASE("a table that shows that it counts from 1 is read so") {
  for (const char* text :
       {"\"\",\"seqnames\",\"start\",\"end\",\"width\"\n\"1\",\"Chr1\",101,130,30\n",
        "seqnames start end width\n1 Chr1 101 130 30\n",
        "# MACS\nchr\tstart\tend\tlength\nChr1\t101\t130\t30\n",
        "@HD\tVN:1.6\n@SQ\tSN:Chr1\tLN:900\nChr1\t101\t130\t+\ttarget\n",
        "seqid,source,type,start,end,score,strand,phase\nChr1,x,gene,101,130,.,+,.\n",
        "#PeakID\tchr\tstart\tend\tstrand\np1\tChr1\t101\t130\t+\n",
        "GeneID\tChr\tStart\tEnd\tStrand\ng1\tChr1\t101\t130\t+\n",
        "Gene stable ID,Gene start (bp),Gene end (bp),Chromosome/scaffold name\ng1,101,130,Chr1\n",
        "chromosome_name\tstart_position\tend_position\nChr1\t101\t130\n",
        "chrom\tstart\tend\tlength\nChr1\t100\t130\t30\n",
        "Chromosome,Source,Feature,Start,End,Frame\nChr1,x,gene,100,130,.\n",
        "#bin\tchrom\tchromStart\tchromEnd\n585\tChr1\t100\t130\n"}) {
    CAPTURE(text);
    CHECK(regions_of(text) == "1 contigs|Chr1:100-130");
  }
  CHECK(calls_of("seqnames,start,end,width,strand\nc,21,21,1,-\n") == "BED|c:20- 0 0 0");
  CHECK_THROWS_WITH(regions_of("chr,start,end,width\nc,1,5,5\nc,0,4,5\n"),
                    Contains("line 3: the start is 0"));
}

TEST_CASE("a site with almost no modified reads is not taken for a call") {
  CHECK_THROWS_WITH(calls_of("chrom,start,end,name,score,strand,fraction\nc,20,21,.,0,+,0.02\n"),
                    Contains("the column 'fraction' has '0.02'"));
  CHECK_THROWS_WITH(calls_of("chrom,start,end,name,score,strand,percent\nc,20,21,.,0,+,2\n"),
                    Contains("the column 'percent' has '2'"));
  CHECK(calls_of("chrom,start,end,name,score,strand,fraction\nc,20,21,.,0,+,0.3\n") == "BED|c:20+ 0 0 0");
}

TEST_CASE("a faulty row is never passed over as a title or a comment") {
  for (const char* first : {"Chr1,NA,200\n", "chrIV 100\n", "Chr1 NA NA\n", "Chr1\t\t130\t500\n"})
    CHECK_THROWS_WITH(regions_of(first + std::string("Chr1 5 9\n")), Contains("line 1: "));
  CHECK(regions_of("#N/A\t100\t130\nChr1\t5\t9\n") == "2 contigs|Chr1:5-9");
  CHECK_THROWS_WITH(variants_of("Just a note\n"), Contains("is not a VCF record"));
  CHECK_THROWS_WITH(variants_of("#CHROM\tPOS\tID\tREF\tALT\nc\tx\t.\tA\tG\nd\t5\t.\tA\tG\n"),
                    Contains("line 2: "));
  CHECK_THROWS_WITH(variants_of(">Chr1\nACGT\n"), Contains("this is FASTA"));
  CHECK(variants_of("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\n").empty());
}

TEST_CASE("sites that a table marks as unmodified do not become calls") {
  CHECK_THROWS_WITH(calls_of("chrom,start,end,strand,label\nc,5,6,+,1\nc,20,21,+,0\n"),
                    Contains("line 3: the column 'label' has '0'"));
  CHECK_THROWS_WITH(calls_of("chrom,start,end,score\nc,20,21,0.1\n"), Contains("as in bedGraph"));
  for (const char* text : {"chrom,start,end,strand,coverage,fraction_modified\nc,20,21,+,30,0\n",
                           "strand,chrom,end,start,methylation\n+,c,21,20,0\n",
                           "chrom,start,end,strand,label,frac\nc,20,21,+,site1,0\n"})
    CHECK_THROWS_WITH(calls_of(text), Contains("has '0', but every row of BED is a call"));
}

TEST_CASE("a call of another mark is known in whichever column names it") {
  for (const char* text : {"chrom start end name score strand type\nc 5 6 6mA 9 + exon\nc 7 8 5mC 9 + exon\n",
                           "chrom start end what score strand type\nc 5 6 a 9 + exon\nc 7 8 m 9 + exon\n",
                           "chrom start end name score strand type\nc 5 6 s1 9 + 6mA\nc 7 8 s2 9 + 5mC\n",
                           "chrom start end type score strand source\nc 5 6 6mA 9 + x\nc 7 8 5mC 9 + x\n",
                           "strand chrom end start modification\n+ c 6 5 m6A\n+ c 8 7 m4C\n",
                           "c kinModCall 6mA 6 6 40 + . .\nc kinModCall 4mC 8 8 40 + . .\n",
                           "chr tool modification start end QV strand\nc x m6A 6 6 9 +\nc x m4C 8 8 9 +\n"}) {
    CAPTURE(text);
    CallReader reader(Input("calls", text), kMarks[0]);
    std::vector<std::uint64_t> positions;
    while (const auto call = reader.next())
      if (call->of_mark) positions.push_back(call->position);
    CHECK(positions == std::vector<std::uint64_t>{5});
  }
}

TEST_CASE("titles and headers as people write them leave the rows alone") {
  for (const char* text : {"Peaks, rep 1, 2024\nChr1\t100\t130\n", "Table 1\nChr1\t100\t130\n",
                           "\tchrom\tstart\tend\n\tChr1\t100\t130\n",
                           "Chromosome,Start (bp),End (bp),chr,start,end\nChr1,100,130,Chr2,200,230\n"}) {
    CAPTURE(text);
    CHECK(regions_of(text) == "1 contigs|Chr1:100-130");
  }
  CHECK(calls_of("chromosome\tstart\tend\nchromosome\t20\t21\n") == "BED|chromosome:20+ 0 0 0");
  CHECK(variants_of("#[1]CHROM\t[2]POS\t[3]REF\t[4]ALT\t[5]QUAL\nc\t5\tA\tG\t30\n") == "|c:5 A>G");
}

TEST_CASE("a quoted cell of a table may span lines, and a table of variants needs no ID") {
  CHECK(calls_of("c,20,21,\"two\nlines\",33,-\nc,30,31,x,5,+\n") == "BED|c:20- 33 0 0|c:30+ 5 0 0");
  CHECK(variants_of("CHROM,POS,REF,ALT\nc,1e+05,A,G\n") == "|c:100000 A>G");
}

}  // namespace sixma
