#include <fmt/format.h>
#include <htslib/vcf.h>

#include <map>

#include "tests/apps/scoring.hpp"

namespace sixma {
namespace {

using Row = std::vector<std::string>;

void convert_to_bcf(const std::string& from, const std::string& to, const char* mode) {
  htsFile* in = hts_open(from.c_str(), "r");
  htsFile* out = hts_open(to.c_str(), mode);
  bcf_hdr_t* header = bcf_hdr_read(in);
  bcf1_t* record = bcf_init();
  REQUIRE(bcf_hdr_write(out, header) == 0);
  while (bcf_read(in, header, record) == 0) REQUIRE(bcf_write(out, header, record) == 0);
  bcf_destroy(record);
  bcf_hdr_destroy(header);
  hts_close(in);
  hts_close(out);
}

struct Varying : Scoring {
  Varying() {
    folder.write("g.fa", fasta_record("Chr1", letters, 60));
    folder.write("v.vcf",
                 "##fileformat=VCFv4.2\n##contig=<ID=Chr1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
                 "Chr1\t101\t.\ta\tt,*\t.\t.\t.\nChr1\t101\t.\tC\tG\t.\t.\t.\n");
  }

  const std::string letters = random_letters(random, 200).replace(100, 1, "a");
};

TEST_CASE_FIXTURE(Varying, "variants gives the scores of scanning each allele's genome") {
  folder.write("alt.fa", fasta_record("Chr1", std::string(letters).replace(100, 1, "T")));
  std::map<std::pair<int, std::string>, Row> expected;
  for (const int allele : {0, 1})
    for (const Row& site : table_of(output_of(fmt::format(
             "sixma scan $M --threshold 0 --regions Chr1:81-121 {}.fa", allele == 0 ? "g" : "alt"))))
      expected.try_emplace({std::stoi(site[2]), site[5]}, Row{"NA", "NA"}).first->second[allele] = site[6];

  const Outcome outcome = shell("sixma variants $M --genome g.fa --vcf v.vcf");
  const Table table = table_of(outcome.out);
  REQUIRE(table.size() == 1 + expected.size());
  auto row = table.begin();
  CHECK(*row++ == Row{"chrom", "pos", "ref", "alt", "site", "strand", "ref_score", "alt_score", "delta"});
  for (const auto& [site, scores] : expected) {
    const std::string delta = row->back();
    CHECK(*row++ ==
          Row{"Chr1", "101", "A", "T", std::to_string(site.first), site.second, scores[0], scores[1], delta});
    if (site.first == 101)
      CHECK(delta == "NA");
    else
      CHECK(std::stof(delta) == std::stof(scores[1]) - std::stof(scores[0]));
  }
  CHECK(contains(outcome.err, "gained: 1, lost: 1"));
  CHECK(contains(outcome.err, "skipped 1 allele with no new bases"));
  CHECK(contains(outcome.err, "skipped 1 allele whose REF differs from the genome: v.vcf, line 5,"));
}

TEST_CASE_FIXTURE(Varying, "BCF gives the result of VCF, and is refused if cut short") {
  const std::string command = "sixma variants $M --genome g.fa --vcf ";
  const std::string expected = output_of(command + "v.vcf");
  for (const char* mode : {"wbu", "wb"}) {
    convert_to_bcf(folder.path("v.vcf"), folder.path("v.bcf"), mode);
    CHECK(output_of("cat v.bcf | " + command + "-") == expected);
    check_fails("head -c -28 v.bcf | " + command + "- -o out", 1, "truncated");
  }
  check_fails("sed s/^Chr// v.vcf | " + command + "- -o out", 1, "names the contig '1', but g.fa has 'Chr1'");
  check_fails("TMPDIR=missing " + command + "v.vcf -o out", 1, "TMPDIR names no folder");
  check_fails(command + "v.vcf -o out.vcf", 2, "does not write .vcf files");
  check_fails("sixma variants --genome g.fa --vfc v.vcf", 2, "not expected: --vfc v.vcf");
  CHECK(folder.names() == Row{"g.fa", "v.bcf", "v.vcf"});
}

}  // namespace
}  // namespace sixma
