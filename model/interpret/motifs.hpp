// The most active motifs, each with evidence that does not rest on attention alone.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/interpret/attention_survey.hpp"

namespace sixma {

inline constexpr int kMotifFlank = 3;
// A member of an ensemble agrees on a motif that is this high among its own.
inline constexpr std::size_t kAgreeingRank = 10;

// Indexed by base code.
using BaseShares = std::array<double, 4>;

struct Motif {
  // Against the negatives.
  struct Contrast {
    double active_share = 0;
    double enrichment = 0;  // A motif that is active in no negative counts as active in one.
    double p_value = 1;     // Corrected for all motifs of its width.
  };

  std::string letters;
  std::size_t active_in = 0;  // Positives.
  double active_share = 0;
  std::optional<Contrast> contrast{};
  int offset = 0;  // From the site to its first base, where it is most often active.
  double score_lost = 0;
  int members_agreeing = 0;
  std::size_t places = 0;            // Where it is active in positives; a window may have several.
  std::vector<BaseShares> matrix{};  // Of those places, with kMotifFlank bases on each side.
};

// The `most` most active, in order. `predictor` scores the mutants.
std::vector<Motif> find_motifs(const Dataset& data, const AttentionSurvey& survey, Predictor& predictor,
                               std::size_t most, Progress& progress);

// About how many windows that scores for each motif.
std::size_t scorings_per_motif();

// Of every window, without its centre.
BaseShares background(const Dataset& data);

}  // namespace sixma
