#include "apps/report/model_card.hpp"

#include <fmt/format.h>

#include "apps/report/table.hpp"
#include "model/evaluation/metrics.hpp"

namespace sixma {

std::string card_text(const StoredModel& stored) {
  const WindowShape shape = stored.model->shape();
  Facts facts{{"architecture", stored.model->architecture()},
              {"window", fmt::format("{} bases around {}", shape.length, shape.centre)}};
  for (const Facts& more : {stored.model->describe(), stored.card.provenance})
    facts.insert(facts.end(), more.begin(), more.end());
  const HeldOut& held_out = stored.card.held_out;
  if (held_out.scores.empty()) {
    facts.emplace_back("held out", "nothing");
  } else {
    for (const auto& [name, value] : facts_of(measure(held_out.scores, held_out.labels)))
      facts.emplace_back("held-out " + name, value);
  }
  return aligned(facts);
}

}  // namespace sixma
