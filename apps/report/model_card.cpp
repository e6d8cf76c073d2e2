#include "apps/report/model_card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/options/output_name.hpp"
#include "apps/process/console.hpp"
#include "data/io/output_file.hpp"
#include "model/evaluation/metrics.hpp"
#include "model/usage_error.hpp"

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

std::string model_path(const std::string& path) {
  if (std::ranges::count(bundled_model_names(), path) > 0) {
    throw UsageError(fmt::format("-o {0}: that name means a bundled model; try {0}.safetensors", path));
  }
  if (is_compressed(path))
    throw UsageError(fmt::format("-o {}: model files are not compressed; drop the extension", path));
  check_extension("-o", path, OutputKind::kModel);
  return path;
}

}  // namespace sixma
