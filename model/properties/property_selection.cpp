#include "model/properties/property_selection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/parallel.hpp"
#include "model/evaluation/fold_plan.hpp"
#include "model/evaluation/metrics.hpp"
#include "model/properties/dimer_regression.hpp"

namespace sixma {

std::vector<RankedProperty> rank_properties(const Dataset& data, std::span<const Property> properties,
                                            std::uint64_t seed, Progress& progress) {
  const FoldPlan plan(data, {.folds = DimerRegression::kFolds, .seed = seed});
  const DimerRegression regression(data, plan.fold_of(0));
  std::vector<std::pair<double, std::size_t>> order(properties.size());
  parallel_for(properties.size(), [&](std::size_t i, int) {
    order[i] = {-regression.cross_validate(properties[i].z_scores()).mcc(), i};
    progress.advance(1.0 / properties.size(), "ranking properties");
  });
  std::ranges::sort(order);

  std::vector<RankedProperty> ranked;
  for (const auto& [minus_mcc, i] : order) {
    const DimerValues best = properties[order[0].second].z_scores();
    const DimerValues own = properties[i].z_scores();
    const double correlation = std::inner_product(own.begin(), own.end(), best.begin(), 0.0) / own.size();
    ranked.push_back({properties[i], -minus_mcc, std::clamp(correlation, -1.0, 1.0)});
  }
  return ranked;
}

std::vector<RankedProperty> select_properties(std::span<const RankedProperty> ranked, std::size_t top,
                                              double max_correlation) {
  std::vector<RankedProperty> kept;
  for (std::size_t i = 0; i < std::min(top, ranked.size()); ++i)
    if (i == 0 || std::abs(ranked[i].correlation) <= max_correlation) kept.push_back(ranked[i]);
  return kept;
}

}  // namespace sixma
