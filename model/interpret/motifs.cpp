#include "model/interpret/motifs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/interpret/mutagenesis.hpp"

namespace sixma {
namespace {

constexpr std::size_t kMutatedPlaces = 250;
constexpr double kLeastP = 1e-300;

struct Place {
  std::size_t row = 0;
  int start = 0;
};

// Where one motif is. Counts are of windows.
struct Sightings {
  ClassCounts active{};
  ClassCounts present{};
  std::vector<ClassCounts> present_at;  // By start.
  std::vector<Place> places{};          // Every active one in a positive.
  std::optional<std::size_t> last_active{};
  std::optional<std::size_t> last_present{};

  void add(Place place, std::uint8_t label, bool is_active) {
    ++present_at[place.start][label];
    if (std::exchange(last_present, place.row) != place.row) ++present[label];
    if (!is_active) return;
    if (std::exchange(last_active, place.row) != place.row) ++active[label];
    if (label == 1) places.push_back(place);
  }

  int commonest_start() const {
    std::vector<std::size_t> counts(present_at.size());
    for (const Place& place : places) ++counts[place.start];
    return static_cast<int>(std::ranges::max_element(counts) - counts.begin());
  }
};

std::unordered_map<MotifCode, Sightings> sight(const Dataset& data, const AttentionSurvey& survey,
                                               std::span<const MotifCode> codes) {
  std::unordered_map<MotifCode, Sightings> all;
  for (const MotifCode code : codes) all[code].present_at.resize(data.shape.length - survey.width + 1);
  for (std::size_t row = 0; row < data.size(); ++row) {
    for_each_motif(data.windows[row], data.shape.length, survey.active[row], survey.width,
                   [&](MotifCode code, int start, bool is_active) {
                     if (const auto found = all.find(code); found != all.end())
                       found->second.add({row, start}, data.labels[row], is_active);
                   });
  }
  return all;
}

// A model that has memorized its training labels attends differently in the two classes even where the
// sequences do not differ. So the motif itself must be commoner in positives too, anywhere or at its offset,
// and the weaker of the two tests counts.
Motif::Contrast contrast(const Sightings& seen, int start, const AttentionSurvey& survey) {
  const ClassCounts totals = survey.totals;
  const double in_sequence =
      static_cast<double>(seen.present_at.size() + 1) *
      std::min(enrichment_p(seen.present, totals), enrichment_p(seen.present_at[start], totals));
  const double p = std::pow(4, survey.width) * std::max(enrichment_p(seen.active, totals), in_sequence);
  const auto negatives = static_cast<double>(totals[0]);
  return {seen.active[0] / negatives,
          seen.active[1] * negatives / totals[1] / std::max<std::size_t>(seen.active[0], 1),
          std::clamp(p, kLeastP, 1.0)};
}

// Each of some evenly spaced places is replaced in three ways, which between them put every other base at
// each of its positions.
double score_lost(const Dataset& data, std::span<const Place> places, int width, Predictor& predictor) {
  const std::size_t count = std::min(places.size(), kMutatedPlaces);
  Windows windows(data.shape.length);
  for (std::size_t i = 0; i < count; ++i) {
    const Place& place = places[i * places.size() / count];
    windows.append(data.windows[place.row]);
    for (int change = 1; change <= 3; ++change)
      append_mutant(windows, data.windows[place.row], place.start, width, change);
  }
  const std::vector<float> scores = predictor.score(windows.span());
  double lost = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) lost += scores[i / 4 * 4] - scores[i];
  return lost / static_cast<double>(3 * count);
}

BaseShares to_shares(BaseShares counts) {
  const double sum = std::reduce(counts.begin(), counts.end());
  for (double& count : counts) count /= sum;
  return counts;
}

// Past the window's end every base is as likely. Leaving those places out would let the few that remain make
// a column look conserved.
std::vector<BaseShares> matrix_of(const Dataset& data, std::span<const Place> places, int width) {
  std::vector<BaseShares> matrix(width + 2 * kMotifFlank);
  for (const Place& place : places) {
    for (int column = 0; column < std::ssize(matrix); ++column) {
      const int position = place.start - kMotifFlank + column;
      if (position >= 0 && position < data.shape.length) {
        ++matrix[column][data.windows[place.row].base(position)];
      } else {
        for (double& count : matrix[column]) count += 0.25;
      }
    }
  }
  std::ranges::transform(matrix, matrix.begin(), to_shares);
  return matrix;
}

}  // namespace

std::vector<Motif> find_motifs(const Dataset& data, const AttentionSurvey& survey, Predictor& predictor,
                               std::size_t most, Progress& progress) {
  const std::vector<MotifCode> codes = survey.counts.top(most);
  const auto sightings = sight(data, survey, codes);
  std::vector<MotifCode> votes;
  for (const AttentionSurvey::Member& member : survey.members)
    std::ranges::copy(member.counts.top(kAgreeingRank), std::back_inserter(votes));

  std::vector<Motif> motifs;
  for (const MotifCode code : codes) {
    const Sightings& seen = sightings.at(code);
    const int start = seen.commonest_start();
    motifs.push_back({.letters = motif_letters(code, survey.width),
                      .active_in = seen.active[1],
                      .active_share = static_cast<double>(seen.active[1]) / survey.totals[1],
                      .offset = start - data.shape.flank(),
                      .score_lost = score_lost(data, seen.places, survey.width, predictor),
                      .members_agreeing = static_cast<int>(std::ranges::count(votes, code)),
                      .places = seen.places.size(),
                      .matrix = matrix_of(data, seen.places, survey.width)});
    if (survey.totals[0] > 0) motifs.back().contrast = contrast(seen, start, survey);
    progress.advance(1.0 / codes.size(), "mutating " + motifs.back().letters);
  }
  return motifs;
}

std::size_t scorings_per_motif() { return 4 * kMutatedPlaces; }

BaseShares background(const Dataset& data) {
  BaseShares counts{1, 1, 1, 1};  // MEME refuses a base that never occurs.
  for (std::size_t row = 0; row < data.size(); ++row) {
    for (int p = 0; p < data.shape.length; ++p) counts[data.windows[row].base(p)] += p != data.shape.flank();
  }
  return to_shares(counts);
}

}  // namespace sixma
