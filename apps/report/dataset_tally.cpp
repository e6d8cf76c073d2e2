#include "apps/report/dataset_tally.hpp"

#include <fmt/format.h>

#include "data/io/text.hpp"

namespace sixma {
namespace {

std::string line(std::uint64_t count, std::string_view what) {
  return fmt::format("\n{:>13}  {}", with_commas(count), what);
}

std::string filter_line(std::uint64_t count, std::string_view value, std::optional<double> least) {
  if (count == 0 && least.value_or(0) == 0) return "";
  return line(count,
              fmt::format("dropped: {0} under {1}, or not given (--min-{0})", value, least.value_or(0)));
}

}  // namespace

std::string tally(const std::string& file, CallFormat format, const Modification& mark,
                  const CallFilter& filter, const RowCounts& counts) {
  std::string text = fmt::format("{}, as {}", file, name_of(format)) + line(counts.rows, "rows");
  text += line(counts.other_mark, fmt::format("dropped: not {} (--mark)", mark.name));
  text += filter_line(counts.low_coverage, "coverage", filter.min_coverage);
  if (format == CallFormat::kBedMethyl)
    text += line(counts.unmodified, fmt::format("unmodified: fraction up to {} (--unmodified-fraction)",
                                                filter.unmodified_fraction));
  text += filter_line(counts.low_score, "score", filter.min_score);
  text += filter_line(counts.low_fraction, "fraction", filter.min_fraction);
  return text + line(counts.modified, "calls pass");
}

std::string tally(const Positives& positives, const Modification& mark) {
  std::string text =
      "positives" + line(positives.misplaced.modified,
                         fmt::format("dropped: no {} there on that strand of the genome", mark.base));
  text += line(positives.without_window, "dropped: too near a contig's end or an unknown letter");
  if (positives.past_maximum > 0)
    text += line(positives.past_maximum, "dropped: at random (--max-positives)");
  text += line(positives.duplicates, "dropped: near-duplicates (--keep-duplicates)");
  return text + line(positives.sites.size(), "kept");
}

std::string tally(const Negatives& negatives, const CalledGenome& genome, const DrawOptions& options) {
  const std::string pool =
      options.pool == NegativePool::kUnmodified
          ? "unmodified sites to draw from"
          : fmt::format("uncalled sites to draw from, on the {} of {} contigs that the calls name",
                        with_commas(genome.contigs_with_rows()), with_commas(genome.contigs().size()));
  const std::string kept =
      options.motif_width > 1
          ? fmt::format("kept, matched to the positives' central {} bases", options.motif_width)
          : "kept";
  return "negatives" + line(negatives.pool, pool) +
         line(negatives.passed_over, "passed over: near-duplicates, or equal to a positive") +
         line(negatives.sites.size(), kept);
}

}  // namespace sixma
