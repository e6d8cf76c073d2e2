// The forms of what `motifs` finds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "apps/report/provenance.hpp"
#include "model/interpret/motifs.hpp"

namespace sixma {

Table motif_table(std::span<const Motif> motifs, const AttentionSurvey& survey);
// Each member's own first five, with their active percentages.
Table member_table(const AttentionSurvey& survey);

// Reasons to doubt the table, for the terminal and the page alike.
std::vector<std::string> motif_warnings(std::span<const Motif> motifs, const AttentionSurvey& survey);

// The MEME suite's minimal motif format.
std::string to_meme(std::span<const Motif> motifs, const BaseShares& background);

std::string motif_page(std::string_view title, std::span<const Motif> motifs, const AttentionSurvey& survey,
                       const Provenance& provenance);

}  // namespace sixma
