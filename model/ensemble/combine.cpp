#include "model/ensemble/combine.hpp"

#include <algorithm>
#include <numeric>

#include "model/ensemble/ensemble.hpp"

namespace sixma {
namespace {

std::string checksum_of(const Card& card) {
  const auto line = std::ranges::find(card.provenance, "data checksum", &Facts::value_type::first);
  return line == card.provenance.end() ? "" : line->second;
}

// A fine-tuned model holds out fewer than its twin from scratch: those that its ancestor saw are left out.
HeldOut held_out_by_all(std::span<const StoredModel> models, std::span<const double> weights) {
  const Card& first = models.front().card;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  HeldOut common;
  if (!std::ranges::all_of(
          models, [&](const StoredModel& stored) { return checksum_of(stored.card) == checksum_of(first); }))
    return common;
  for (std::size_t i = 0; i < first.held_out.rows.size(); ++i) {
    double sum = 0;
    std::size_t m = 0;
    for (; m < models.size(); ++m) {
      const HeldOut& own = models[m].card.held_out;
      const auto found = std::ranges::equal_range(own.rows, first.held_out.rows[i]);
      if (found.empty()) break;
      sum += weights[m] * own.scores[found.begin() - own.rows.begin()];
    }
    if (m < models.size()) continue;
    common.scores.push_back(static_cast<float>(sum / total));
    common.labels.push_back(first.held_out.labels[i]);
    common.rows.push_back(first.held_out.rows[i]);
  }
  return common;
}

}  // namespace

StoredModel combine(std::span<const StoredModel> models, std::span<const double> weights) {
  std::vector<Member> members;
  Card card;
  for (const StoredModel& stored : models) {
    members.push_back({stored.model, weights[members.size()]});
    card.sketch.merge(stored.card.sketch);
  }
  card.held_out = held_out_by_all(models, weights);
  if (!card.held_out.rows.empty())
    card.provenance.emplace_back("data checksum", checksum_of(models.front().card));
  return {std::make_shared<Ensemble>(members), std::move(card)};
}

}  // namespace sixma
