#include "model/scan/scan.hpp"

#include <fmt/format.h>

#include "data/io/fields.hpp"
#include "data/io/text.hpp"
#include "engine/phase.hpp"
#include "model/pipeline.hpp"

namespace sixma {
namespace {

void append_optional_score(std::string& row, bool present, float score) {
  if (present)
    append_score(row, score);
  else
    row += "NA";
}

std::string variant_rows(const VariantBatch& batch, std::span<const float> scores, char separator) {
  std::string rows;
  auto score = scores.begin();
  for (const VariantSite& site : batch.sites) {
    const Allele& allele = batch.alleles[site.allele];
    const float on_ref = site.on_ref ? *score++ : 0;
    const float on_alt = site.on_alt ? *score++ : 0;
    append_text_field(rows, allele.contig, separator);
    append_integer(rows += separator, allele.position);
    append_text_field(rows += separator, allele.ref, separator);
    (rows += separator) += allele.alt;
    append_integer(rows += separator, site.position);
    (rows += separator) += site.strand == Strand::kPlus ? '+' : '-';
    append_optional_score(rows += separator, site.on_ref, on_ref);
    append_optional_score(rows += separator, site.on_alt, on_alt);
    append_optional_score(rows += separator, site.on_ref && site.on_alt, on_alt - on_ref);
    rows += '\n';
  }
  return rows;
}

using Round = std::vector<Stretch>;  // One for each rank, but at the genome's end.
using Calls = std::vector<SiteCall>;

template <class T>
std::string_view bytes_in(const std::vector<T>& values) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Rank 0 puts the others' calls on its own copy of their stretches, and would wait for a stretch that only it
// has.
void require_same_round(Ranks& ranks, const Round& round) {
  if (ranks.size() == 1) return;
  const std::hash<std::string_view> hash;
  std::string hashes;
  for (const Stretch& stretch : round) {
    hashes += fmt::format("{} {} {} ", hash(bytes_in(stretch.bases)), hash(bytes_in(stretch.plus_sites)),
                          hash(bytes_in(stretch.minus_sites)));
  }
  if (!ranks.agree_on(hashes))
    throw std::runtime_error(
        "the ranks read different genomes or regions; every node must see the same files");
}

std::vector<Calls> gather_calls(Ranks& ranks, Calls own) {
  const std::vector<std::string> messages = ranks.gather(std::string(ranks.leads() ? "" : bytes_in(own)));
  std::vector<Calls> all;
  if (ranks.leads()) all.push_back(std::move(own));
  for (std::size_t rank = 1; rank < messages.size(); ++rank) {
    Calls& calls = all.emplace_back(messages[rank].size() / sizeof(SiteCall));
    messages[rank].copy(reinterpret_cast<char*>(calls.data()), calls.size() * sizeof(SiteCall));
  }
  return all;
}

}  // namespace

std::uint64_t scan_genome(StretchReader& genome, Predictor& predictor, float threshold, SiteWriter* output,
                          const Compute& compute) {
  Ranks& ranks = compute.ranks;
  std::uint64_t called = 0;
  const auto read = [&]() -> std::optional<Round> {
    Round round;
    while (std::ssize(round) < ranks.size()) {
      std::optional<Stretch> stretch = genome.next();
      if (!stretch) break;
      round.push_back(std::move(*stretch));
    }
    return round.empty() ? std::nullopt : std::optional(std::move(round));
  };
  const auto score = [&](const Round& round) {
    const Phase phase(compute.backend, "scan");
    require_same_round(ranks, round);
    Calls own;
    if (ranks.rank() < std::ssize(round) && !round[ranks.rank()].segments.empty())
      predictor.scan(round[ranks.rank()].packed(), threshold, own);
    std::vector<Calls> calls = gather_calls(ranks, std::move(own));
    for (std::size_t i = 0; i < std::min(round.size(), calls.size()); ++i) {
      called += calls[i].size();
      compute.progress.advance(round[i].share, with_commas(called) + " sites called");
    }
    return calls;
  };
  run_pipeline(read, score, [&](const Round& round, const std::vector<Calls>& calls) {
    for (std::size_t i = 0; output != nullptr && i < round.size(); ++i) output->write(round[i], calls[i]);
  });
  require_same_round(ranks, {});
  return called;
}

void scan_variants(VariantSiteReader& sites, Predictor& predictor, OutputFile& output, char separator,
                   Progress& progress) {
  output.write(
      fmt::format("chrom{0}pos{0}ref{0}alt{0}site{0}strand{0}ref_score{0}alt_score{0}delta\n", separator));
  std::uint64_t scored = 0;
  run_pipeline([&] { return sites.next(); },
               [&](const VariantBatch& batch) {
                 std::vector<float> scores = predictor.score(batch.windows.span());
                 progress.advance(0, with_commas(scored += batch.sites.size()) + " sites scored");
                 return scores;
               },
               [&](const VariantBatch& batch, const std::vector<float>& scores) {
                 output.write(variant_rows(batch, scores, separator));
               });
}

}  // namespace sixma
