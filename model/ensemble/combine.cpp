#include "model/ensemble/combine.hpp"

#include <algorithm>
#include <numeric>

#include "model/ensemble/ensemble.hpp"

namespace sixma {
namespace {

// The same data with the same part trained on leaves the same part held out.
bool held_out_alike(const Card& a, const Card& b) {
  const auto checksum = std::ranges::find(a.provenance, "data checksum", &Facts::value_type::first);
  return checksum != a.provenance.end() && std::ranges::find(b.provenance, *checksum) != b.provenance.end() &&
         a.held_out.labels == b.held_out.labels && a.sketch == b.sketch;
}

}  // namespace

StoredModel combine(std::span<const StoredModel> models, std::span<const double> weights) {
  std::vector<Member> members;
  Card card;
  for (const StoredModel& stored : models) {
    members.push_back({stored.model, weights[members.size()]});
    card.sketch.merge(stored.card.sketch);
  }
  const ModelPointer ensemble = std::make_shared<Ensemble>(members);

  const Card& first = models.front().card;
  if (std::ranges::all_of(models,
                          [&](const StoredModel& stored) { return held_out_alike(first, stored.card); })) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    card.held_out = first.held_out;
    for (std::size_t i = 0; i < card.held_out.scores.size(); ++i) {
      double sum = 0;
      for (std::size_t m = 0; m < models.size(); ++m) sum += weights[m] * models[m].card.held_out.scores[i];
      card.held_out.scores[i] = sum / total;
    }
  }
  return {ensemble, std::move(card)};
}

}  // namespace sixma
