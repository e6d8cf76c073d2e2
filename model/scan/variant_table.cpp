#include "model/scan/variant_table.hpp"

#include <fmt/format.h>

#include "data/io/fields.hpp"
#include "data/io/text.hpp"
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

}  // namespace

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
