#include "apps/report/motif_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/report/logo.hpp"
#include "data/io/text.hpp"
#include "model/attention/focus.hpp"
#include "model/interpret/mutagenesis.hpp"

namespace sixma {
namespace {

constexpr std::size_t kMemberMotifs = 5;
constexpr std::size_t kMostLogos = 10;

std::string percent(double share) { return fmt::format("{:.2f}", 100 * share); }

Figure draw_profiles(const AttentionSurvey& survey) {
  Plot plot = attention_plot(static_cast<int>(survey.profiles[1].size()));
  if (survey.members.size() > 1) {
    for (const auto& member : survey.members) {
      plot.series.push_back({&member == &survey.members.front() ? "positives, each member" : "",
                             attention_curve(member.profile), 0, Mark::kThinLine});
    }
  }
  if (survey.totals[0] > 0) plot.series.push_back({"negatives", attention_curve(survey.profiles[0]), 1});
  plot.series.push_back({"positives", attention_curve(survey.profiles[1]), 0});
  return draw(std::move(plot));
}

Figure draw_motif(const Motif& motif) {
  std::vector<LetterHeights> stacks(motif.matrix.size());
  std::ranges::transform(motif.matrix, stacks.begin(), information);
  return draw_logo({.title = motif.letters,
                    .y = {"bits", 0, 2},
                    .caption = fmt::format("Active in {} positives.", with_commas(motif.active_in))},
                   stacks, motif.offset - kMotifFlank);
}

Facts column_meanings() {
  return {
      {"active_percent", "Positives in which all of the motif's bases are active."},
      {"negative_percent, enrichment", "The same among negatives, and the ratio of the two."},
      {"p_adjusted",
       "Small only if the motif is both more often active and more often present in positives. Corrected "
       "for all motifs of its width."},
      {"offset", "From the site to the motif's first base, where it is most often active."},
      {"score_lost", "The mean fall in score when its bases, but for the site, are replaced."},
      {"members_agree", fmt::format("Members of an ensemble with it in their own top {}.", kAgreeingRank)}};
}

}  // namespace

Table motif_table(std::span<const Motif> motifs, const AttentionSurvey& survey) {
  Table table{{"motif", "active_percent", "negative_percent", "enrichment", "p_adjusted", "offset",
               "score_lost", "members_agree"}};
  for (const Motif& motif : motifs) {
    const std::optional<Motif::Contrast>& contrast = motif.contrast;
    table.rows.push_back({motif.letters, percent(motif.active_share),
                          contrast ? percent(contrast->active_share) : "NA",
                          contrast ? fmt::format("{:.2f}", contrast->enrichment) : "NA",
                          contrast ? fmt::format("{:.2g}", contrast->p_value) : "NA",
                          fmt::to_string(motif.offset), fmt::format("{:.3f}", motif.score_lost),
                          survey.members.size() > 1 ? fmt::to_string(motif.members_agreeing) : "NA"});
  }
  return table;
}

Table member_table(const AttentionSurvey& survey) {
  Table table{{"member"}};
  for (std::size_t rank = 1; rank <= kMemberMotifs; ++rank)
    table.header.push_back(fmt::format("motif {}", rank));
  for (const auto& [number, counts, profile] : survey.members) {
    std::vector<std::string>& row = table.rows.emplace_back(1, fmt::to_string(number));
    for (const MotifCode code : counts.top(kMemberMotifs)) {
      row.push_back(fmt::format("{} {:.1f}%", motif_letters(code, survey.width),
                                100.0 * counts.windows_with(code) / survey.totals[1]));
    }
  }
  return table;
}

std::vector<std::string> motif_warnings(std::span<const Motif> motifs, const AttentionSurvey& survey) {
  constexpr double kLevel = 0.05;
  const auto insignificant = [](const Motif& motif) {
    return motif.contrast && motif.contrast->p_value >= kLevel;
  };
  std::vector<std::string> warnings;
  if (survey.uneven < kLeastUnevenness) warnings.emplace_back(kEvenAttentionWarning);
  if (motifs.empty()) {
    warnings.push_back(
        fmt::format("no positive has {} active bases in a row; try a smaller --width", survey.width));
  } else if (std::ranges::all_of(motifs, insignificant)) {
    warnings.push_back(fmt::format("none of these motifs is significant (p_adjusted < {})", kLevel));
  }
  return warnings;
}

std::string to_meme(std::span<const Motif> motifs, const BaseShares& background) {
  std::string text = "MEME version 4\n\nALPHABET= ACGT\n\nstrands: +\n\nBackground letter frequencies\n";
  for (const int code : kAlphabeticalCodes)
    text += fmt::format("{} {:.6f} ", kBaseLetters[code], background[code]);
  text.back() = '\n';
  for (const Motif& motif : motifs) {
    text += fmt::format("\nMOTIF {}\nletter-probability matrix: alength= 4 w= {} nsites= {} E= {:.2g}\n",
                        motif.letters, motif.matrix.size(), motif.places,
                        motif.contrast ? motif.contrast->p_value : 1);
    for (const BaseShares& shares : motif.matrix) {
      for (const int code : kAlphabeticalCodes) text += fmt::format(" {:.6f}", shares[code]);
      text += '\n';
    }
  }
  return text;
}

std::string motif_page(std::string_view title, std::span<const Motif> motifs, const AttentionSurvey& survey,
                       const Provenance& provenance) {
  Page page(title);
  page.paragraph(fmt::format("{} positive and {} negative windows.", with_commas(survey.totals[1]),
                             with_commas(survey.totals[0])));
  for (const std::string& warning : motif_warnings(motifs, survey))
    page.warning("Take care: " + warning + ".");
  page.table(motif_table(motifs, survey));
  page.facts(column_meanings());
  page.figure(draw_profiles(survey));
  if (survey.members.size() > 1) {
    page.heading("Each member alone");
    page.table(member_table(survey));
  }
  page.heading("Logos");
  page.paragraph("The bases around every place where a motif is active, drawn at its commonest offset.");
  for (const Motif& motif : motifs.first(std::min(motifs.size(), kMostLogos))) page.figure(draw_motif(motif));
  add_provenance(page, provenance);
  return page.html();
}

}  // namespace sixma
