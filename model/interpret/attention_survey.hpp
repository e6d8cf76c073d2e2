#pragma once

#include <array>
#include <vector>

#include "data/dataset.hpp"
#include "model/interpret/active_motifs.hpp"
#include "model/interpret/attention_reader.hpp"
#include "model/interpret/enrichment.hpp"

namespace sixma {

// What one pass of a data set through a model's attention leaves. Arrays of two are indexed by label.
struct AttentionSurvey {
  struct Member {
    int number = 1;
    ActiveCounts counts;          // Among positives, as is the profile.
    std::vector<double> profile;  // The mean attention at each position.
  };

  AttentionSurvey(const Dataset& data, int motif_width, AttentionReader& reader, Progress& progress);

  int width;
  ClassCounts totals{};
  std::vector<ActiveBases> active;  // Of each window, by the members' mean attention.
  ActiveCounts counts;              // Likewise, among positives.
  std::array<std::vector<double>, 2> profiles;
  double uneven = 0;  // The mean unevenness of the positives' attention.
  std::vector<Member> members;
};

}  // namespace sixma
