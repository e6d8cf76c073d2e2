#include "apps/report/scan_summary.hpp"

#include <fmt/format.h>

#include "apps/report/table.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

std::string percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string json_number(std::optional<double> number) { return number ? fmt::to_string(*number) : "null"; }

}  // namespace

std::string ScanSummary::text() const {
  Facts facts{{"sites scored", with_commas(counts.wanted)},
              {"sites skipped", fmt::format("{} within {} bases of a contig's end or of a letter such as N",
                                            with_commas(counts.without_window), flank)}};
  if (counts.masked > 0) facts.emplace_back("sites masked", with_commas(counts.masked));
  const double share = static_cast<double>(called) / static_cast<double>(counts.wanted);
  facts.emplace_back("sites called",
                     called == 0 ? "0" : fmt::format("{} ({})", with_commas(called), percent(share)));
  facts.emplace_back("threshold", fmt::to_string(threshold));
  if (held_out.false_positives)
    facts.back().second +=
        fmt::format(", which {} of held-out negatives reach", percent(*held_out.false_positives));
  facts.emplace_back("recall", held_out.recall ? percent(*held_out.recall) + " of held-out positives"
                                               : "unknown: the model has no held-out scores");
  if (const std::optional<double> precision = held_out.precision(prevalence))
    facts.emplace_back("expected precision", fmt::format("{}, if {} of sites are methylated (--prevalence)",
                                                         percent(*precision), percent(prevalence)));
  else if (held_out.recall)
    facts.emplace_back("expected precision", "unknown: no held-out negative reaches the threshold");
  std::string lines = aligned(facts);
  lines.pop_back();
  return lines;
}

std::string ScanSummary::json() const {
  return fmt::format(R"({{
  "scored": {},
  "skipped": {},
  "masked": {},
  "called": {},
  "threshold": {},
  "false_positive_rate": {},
  "recall": {},
  "prevalence": {},
  "precision": {}
}}
)",
                     counts.wanted, counts.without_window, counts.masked, called, threshold,
                     json_number(held_out.false_positives), json_number(held_out.recall), prevalence,
                     json_number(held_out.precision(prevalence)));
}

}  // namespace sixma
