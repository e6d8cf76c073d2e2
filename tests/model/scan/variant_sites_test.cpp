#include "model/scan/variant_sites.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

using doctest::Contains;
using Lines = std::vector<std::string>;

struct Found {
  Lines rows;  // position, strand, window on REF, window on ALT
  VariantCounts counts;
};

Found sites_of(const std::string& contig, std::string_view vcf, int length = 11) {
  const std::string fasta = fasta_record("other", "ACGT") + fasta_record("Chr1", contig, 50);
  const StoredGenome genome(Input("g.fa", fasta));
  const auto variants = open_variants(Input("v.vcf", vcf));
  VariantSiteReader reader(*variants, genome, {length, 'A'});
  Found found;
  while (const auto batch = reader.next()) {
    std::size_t window = 0;
    for (const VariantSite& site : batch->sites) {
      const std::string on_ref = site.on_ref ? batch->windows.letters(window++) : ".";
      const std::string on_alt = site.on_alt ? batch->windows.letters(window++) : ".";
      found.rows.push_back(fmt::format("{} {} {} {}", site.position, site.strand == Strand::kPlus ? '+' : '-',
                                       on_ref, on_alt));
    }
  }
  found.counts = reader.counts();
  return found;
}

// The windows that overlap [begin, end), or span that point if it is empty.
std::vector<PlainSite> sites_in_reach(const std::string& contig, std::size_t begin, std::size_t end,
                                      int length) {
  std::vector<PlainSite> sites = plain_sites(contig, length);
  std::erase_if(sites, [&](const PlainSite& site) {
    return site.position + length / 2 < begin || site.position >= end + length / 2;
  });
  return sites;
}

const std::string kContig = "CCCCCCCCCCCCGACGCCCCCCCCCCCC";  // The A is base 14.

}  // namespace

TEST_CASE("a variant changes, destroys and creates sites") {
  CHECK(sites_of(kContig, "Chr1\t16\t.\tg\tc\n").rows == Lines{"14 + CCCCGACGCCC CCCCGACCCCC"});
  CHECK(sites_of(kContig, "Chr1\t14\t.\tA\tT\n").rows == Lines{"14 + CCCCGACGCCC .", "14 - . GGGCGACGGGG"});
  CHECK(sites_of(kContig, "Chr1\t13\t.\tGA\tG\n").rows == Lines{"14 + CCCCGACGCCC ."});
  CHECK(sites_of(kContig, "Chr1\t12\t.\tC\tCA\n").rows ==
        Lines{"12 + . CCCCCAGACGC", "14 + CCCCGACGCCC CCCAGACGCCC"});
  CHECK(sites_of(kContig, "Chr1\t19\t.\tC\tG\nChr1\t20\t.\tC\tG\n").rows ==
        Lines{"14 + CCCCGACGCCC CCCCGACGCCG"});
}

TEST_CASE("a variant's windows are those of plain code on the whole of each allele") {
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    const int length = std::array{11, 41, 131}[round % 3];
    const std::string ref = random_letters(random, 400, "ACGTacgt");
    const std::size_t begin = 150 + random() % 64;
    const std::string removed = upper(ref.substr(begin, random() % 3 * (random() % 12)));
    const std::string added = random_letters(random, random() % 3 * (random() % 12));
    if (removed.empty() ? added.empty()
                        : !added.empty() && (added[0] == removed[0] || added.back() == removed.back()))
      continue;
    const std::string vcf =
        fmt::format("Chr1\t{0}\t.\t{1}{2}\t{1}{3}\n", begin, ref[begin - 1], removed, added);
    CAPTURE(vcf);
    const auto on_ref = sites_in_reach(ref, begin, begin + removed.size(), length);
    const auto on_alt = sites_in_reach(std::string(ref).replace(begin, removed.size(), added), begin,
                                       begin + added.size(), length);

    Lines expected_ref;
    Lines expected_alt;
    for (const PlainSite& site : on_ref)
      expected_ref.push_back(fmt::format("{} {} {}", site.position + 1, site.strand, site.window));
    for (const PlainSite& site : on_alt) {
      const std::size_t position = site.position >= begin + added.size()
                                       ? site.position + 1 + removed.size() - added.size()
                                       : std::min(site.position + 1, begin + removed.size());
      expected_alt.push_back(fmt::format("{} {} {}", position, site.strand, site.window));
    }
    Lines found_ref;
    Lines found_alt;
    for (const std::string& row : sites_of(ref, vcf, length).rows) {
      const Lines parts = split(row, ' ');
      if (parts[2] != ".") found_ref.push_back(fmt::format("{} {} {}", parts[0], parts[1], parts[2]));
      if (parts[3] != ".") found_alt.push_back(fmt::format("{} {} {}", parts[0], parts[1], parts[3]));
    }
    std::ranges::sort(found_alt);
    std::ranges::sort(expected_alt);
    CHECK(found_ref == expected_ref);
    CHECK(found_alt == expected_alt);
  }
}

TEST_CASE("alleles and sites that cannot be scored are counted") {
  const Found found =
      sites_of(kContig,
               "Chr1\t16\t.\tG\t*,<DEL>,C,G]Chr1:5],N\nChr1\t16\t.\tG\t.\nChr1\t16\t.\tT\tA,C\n"
               "Chr1\t99\t.\tG\tA\nChr1\t2\t.\tC\tA\nChr1\t16\t.\tG\tG" +
                   std::string(51, 'A'));
  CHECK(found.rows == Lines{"14 + CCCCGACGCCC CCCCGACCCCC"});
  CHECK(found.counts.not_bases == 5);
  CHECK(found.counts.wrong_ref == 3);
  CHECK(found.counts.first_wrong_ref == "v.vcf, line 3, has REF 'T' at Chr1:16, where g.fa has 'G'");
  CHECK(found.counts.without_window == 1);
  CHECK(found.counts.too_long == 1);
}

TEST_CASE("VCF is read as users save it, whatever its samples") {
  const Lines expected = sites_of(kContig, "Chr1\t16\t.\tG\tC\n").rows;
  for (const std::string& vcf :
       {std::string("\xEF\xBB\xBF##fileformat=VCFv4.2\r\n\"##x=a,b\"\t\t\r\n#"
                    "CHROM\tPOS\r\n\t\t\r\nChr1\t16\t\tG\t\"C,*\""),
        std::string("CHROM POS ID REF ALT\nChr1  16 rs1 G C . PASS\n"),
        gzip("Chr1\t16\t.\tG\tC\t.\t.\t.\tGT\t" + std::string(3'000'000, '0') + "\n")})
    CHECK(sites_of(kContig, vcf).rows == expected);
  CHECK_THROWS_WITH(sites_of(kContig, "1\t16\t.\tG\tC\n"),
                    Contains("v.vcf, line 1, names the contig '1', but g.fa has 'Chr1'"));
  CHECK_THROWS_WITH(sites_of(kContig, "Chr1\t16\t.\tA\tC\n"), Contains("in 1 of 1 records"));
  std::string shifted = "Chr1\t16\t.\tG\tC\n";
  for (int i = 0; i < 20; ++i) shifted += "Chr1\t15\t.\tG\tC\n";
  CHECK_THROWS_WITH(sites_of(kContig, shifted), Contains("in 20 of 21 records"));
  CHECK_THROWS_WITH(sites_of(kContig, "Chr1\tx\t.\tG\tC\n"), Contains("line 1"));
  CHECK_THROWS_WITH(sites_of(kContig, ""), Contains("is empty"));
}

TEST_CASE("a variant off its contig has no sites, even with N as its REF") {
  const std::string contig(30, 'C');
  for (const char* place : {"0 . N", "31 . N", "30 . CN", "1000000 . N"}) {
    const Found found = sites_of(contig, fmt::format("Chr1 9 . C G\nChr1 {} GATCGATTACAT\n", place));
    CHECK(found.rows.empty());
    CHECK(found.counts.first_wrong_ref.ends_with("g.fa has no such place"));
  }
  CHECK(sites_of(contig, "Chr1 0 . N .[Chr1:1[\n").counts.not_bases == 1);
}

}  // namespace sixma
