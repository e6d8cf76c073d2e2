#include "data/genome/stretch_reader.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "data/genome/site_writer.hpp"
#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

using doctest::Contains;

std::vector<std::string> wanted_sites(StretchReader& reader) {
  std::vector<std::string> rows;
  while (const auto stretch = reader.next()) {
    const PackedStretch packed = stretch->packed();
    for (std::uint32_t offset = 0; offset < 64 * packed.word_count; ++offset) {
      if ((packed.sites(offset / 64) >> offset % 64 & 1) == 0) continue;
      BasePlanes words[words_for(kLongestWindow)];
      packed.cut_window(offset, packed.strand(offset), words);
      Windows cut(packed.window_length);
      cut.append({words});
      const BasePlanes& last = words[packed.window_length / 64];
      if (((last.low | last.high) >> packed.window_length % 64) != 0)
        FAIL("bits are set past the window's end");
      const Segment& segment = *--std::ranges::upper_bound(stretch->segments, offset, {}, &Segment::offset);
      rows.push_back(fmt::format("{} {} {} {}", segment.contig, segment.position + offset - segment.offset,
                                 packed.strand(offset) == Strand::kPlus ? '+' : '-', cut.letters(0)));
    }
  }
  return rows;
}

std::vector<Region> regions_on(const std::string& contig, const std::vector<std::string>& arguments) {
  const Regions regions = Regions::parse(arguments);
  return {regions.on(contig).begin(), regions.on(contig).end()};
}

// A random genome and choice of sites, with the sites that plain code finds.
struct RandomCase {
  std::mt19937 random;
  WindowShape shape;
  SiteChoice choice;
  bool has_regions = random() % 2 == 0;
  std::string fasta;
  std::vector<std::string> regions;
  std::vector<std::string> sites;
  SiteCounts counts;

  explicit RandomCase(unsigned seed) : random(seed) {
    shape = {std::array{11, 41, 41, 63, 65, 129, 255}[seed % 7], "AACGT"[seed % 5]};
    choice.skip_masked = random() % 4 == 0;
    if (random() % 3 == 0) choice.strand = random() % 2 == 0 ? Strand::kPlus : Strand::kMinus;
    for (int i = 0; i < 4; ++i) add_contig(fmt::format("c{}", 9 - i));
    if (has_regions) choice.regions = Regions::parse(regions);
  }

  void add_contig(const std::string& name) {
    std::string letters =
        random_letters(random, random() % (random() % 2 == 0 ? 2 * shape.length : 1500), "ACGTACGTacgt");
    for (char& letter : letters)
      if (random() % 400 == 0) letter = "NnRX"[random() % 4];
    fasta += fasta_record(name + " note", letters, std::array{0, 1, 60, 300}[random() % 4]);
    std::vector<bool> chosen(2000, !has_regions);
    for (int i = 0; has_regions && i < 3; ++i) {
      const std::size_t begin = random() % 1500;
      const std::size_t length = 1 + random() % (i == 0 ? 400 : 30);
      regions.push_back(fmt::format("{}:{}-{}", name, begin + 1, begin + length));
      std::fill_n(chosen.begin() + static_cast<int>(begin), length, true);
    }
    for (const PlainSite& site : plain_sites(letters, shape.length, shape.centre)) {
      if (!chosen[site.position] || choice.strand == (site.strand == '+' ? Strand::kMinus : Strand::kPlus))
        continue;
      if (choice.skip_masked && letters[site.position] >= 'a')
        ++counts.masked;
      else if (site.window.empty())
        ++counts.without_window;
      else
        sites.push_back(fmt::format("{} {} {} {}", name, site.position, site.strand, site.window));
    }
  }
};

}  // namespace

TEST_CASE("stretches of any size hold exactly the sites that plain code finds, with their windows") {
  for (unsigned seed = 0; seed < 140; ++seed) {
    CAPTURE(seed);
    RandomCase test(seed);
    StretchReader reader(Input("genome", test.fasta), test.shape, test.choice, 1 + test.random() % 2000);
    CHECK((wanted_sites(reader) == test.sites));
    CHECK(reader.counts().wanted == test.sites.size());
    CHECK(reader.counts().without_window == test.counts.without_window);
    CHECK(reader.counts().masked == test.counts.masked);
  }
}

TEST_CASE("shards follow each other and make the whole") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    RandomCase test(seed);
    const Input genome("genome", test.fasta);
    const std::vector<Contig> contigs = list_contigs(genome);
    const Regions whole = test.choice.regions.value_or(Regions::whole(contigs));
    std::vector<std::string> sites;
    for (unsigned index = 0; index <= seed; ++index) {
      test.choice.regions = whole.shard(contigs, index, seed + 1);
      StretchReader reader(genome, test.shape, test.choice);
      std::ranges::copy(wanted_sites(reader), std::back_inserter(sites));
    }
    CHECK((sites == test.sites));
  }
}

TEST_CASE("shards of a genome past 2^32 bases are even") {
  const std::vector<Contig> contigs{{"a", 5'000'000'000}, {"b", 1'000'000'000}};
  const Regions last = Regions::whole(contigs).shard(contigs, 3, 4);
  CHECK(last.on("a")[0] == Region{4'500'000'000, 5'000'000'000});
  CHECK(last.bases() == 1'500'000'000);
}

TEST_CASE("a contig past 2^32 bases is counted and placed rightly, in memory that does not grow") {
  constexpr std::uint64_t kBlock = 1 << 20;
  constexpr std::uint64_t kLength = 4097 * kBlock;
  // Every base is a site. A run of one letter would take longer to unpack.
  std::mt19937 random(1);
  std::string letters = random_letters(random, 256, "AT");
  while (letters.size() < kBlock) letters += letters;
  const std::string block = bgzip(letters);
  std::string packed = bgzip(">long\n");
  for (std::uint64_t done = 0; done < kLength; done += kBlock) packed += block;
  StretchReader reader(Input("genome", packed), {}, {});
  const auto peak_kilobytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };

  Stretch last;
  long early_peak = 0;
  for (int count = 0; auto stretch = reader.next(); ++count) {
    if (count == 1000) early_peak = peak_kilobytes();
    last = std::move(*stretch);
  }
  CHECK(peak_kilobytes() - early_peak < 50'000);
  CHECK(reader.counts().wanted == kLength - 40);
  CHECK(reader.counts().without_window == 40);

  const TempDir dir;
  SiteWriter writer(dir.path("end.bed"), {});
  const auto offset =
      static_cast<std::uint32_t>(kLength - 21 - last.segments[0].position + last.segments[0].offset);
  writer.write(last, std::vector<SiteCall>{{offset, Strand::kPlus, 0.25F}});
  writer.commit();
  CHECK(dir.read("end.bed") == "long\t4296015851\t4296015852\t.\t250\t+\t0.25\n");
}

TEST_CASE("many small contigs share a stretch") {
  std::string fasta;
  for (int i = 0; i < 100'000; ++i) fasta += fmt::format(">s{}\nCCCCCACCCCC\n", i);
  StretchReader reader(Input("genome", fasta), {11, 'A'}, {});
  int stretches = 0;
  while (reader.next()) ++stretches;
  CHECK(stretches == 2);
  CHECK(reader.counts().wanted == 100'000);
}

TEST_CASE("a file that is no genome is refused") {
  const auto read = [](std::string_view text) { list_contigs(Input("g.fa", text)); };
  CHECK_THROWS_WITH(read(""), Contains("g.fa is empty"));
  CHECK_THROWS_WITH(read("Chr1\t5\t9\n"), Contains("g.fa is not FASTA"));
  CHECK_THROWS_WITH(read("ACGTACGTACGTACGT\n>b\nACGT\n"), Contains("line 1: this sequence has no header"));
  CHECK_THROWS_WITH(read(">p\nACGT\nMKVL\n"),
                    Contains("line 3: contig 'p' is not DNA: it has 'L' at position 8"));
  CHECK_THROWS_WITH(read(">a 1\nAC\n>a 2\nAC\n"), Contains("line 3: a second contig is named 'a'"));
  CHECK_THROWS_WITH(read(">\nAC\n"), Contains("no name"));
}

TEST_CASE("BED is 0-based without its end, in every form that users save") {
  const TempDir dir;
  for (const std::string_view text : {
           "Chr1\t10\t20\nChr1\t1000\t2000\n",
           "track name=\"a b\"\nbrowser position Chr1:1-9\n# 1 2\nChr1 1000  2000 "
           "x\r\n\r\nChr1\t10\t20\tname\t\t-",
           "Peaks of 2024\n\nchrom\tstart\tend\nChr1\t10\t15\nChr1\t12\t20\nChr1\t1e+03\t2,000\n",
           "\"chrom\",\"start\",\"end\"\n\"Chr1\",10,20\n,,\n\"Chr1\",1000,2000\n",
       }) {
    CAPTURE(text);
    CHECK(regions_on("Chr1", {dir.write("regions.txt", text)}) ==
          std::vector<Region>{{10, 20}, {1000, 2000}});
  }
  const auto read = [&](std::string_view text) { regions_on("Chr1", {dir.write("r.bed", text)}); };
  CHECK_THROWS_WITH(read("Chr1\t20\t10\n"), Contains("line 1: the start 20 is after the end 10"));
  CHECK_THROWS_WITH(read("Chr1\t-5\t10\n"), Contains("'-5' is not a position"));
  CHECK_THROWS_WITH(read("Chr1\t1.000\t2.000\n"), Contains("'1.000' is not a position"));
  CHECK_THROWS_WITH(read("Chr1\t5\nChr1\t5\t9\n"), Contains("line 1"));
  CHECK_THROWS_WITH(read("Chr1\tx\t5\tname\nChr1\t5\t9\n"), Contains("line 1"));
  CHECK_THROWS_WITH(read("Chr1\t5\t9\nChr1\tfive\tnine\n"), Contains("line 2"));
  CHECK_THROWS_WITH(read("# none\n"), Contains("has no regions"));
}

TEST_CASE("typed regions count from 1, as in samtools") {
  CHECK(regions_on("Chr1", {"Chr1:1,001-2,000,000"}) == std::vector<Region>{{1000, 2'000'000}});
  CHECK(regions_on("Chr1", {"Chr1:5"}) == std::vector<Region>{{.begin = 4}});
  CHECK(regions_on("a:b", {"a:b"}) == std::vector<Region>{{}});
  CHECK_THROWS_WITH(regions_on("Chr1", {"Chr1:9-5"}), Contains("is not a region"));
  CHECK_THROWS_WITH(regions_on("Chr1", {"missing.bed"}), Contains("cannot read missing.bed"));
}

}  // namespace sixma
