// The i6mA-CNN paper's choice of dinucleotide properties.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/dataset.hpp"
#include "model/progress.hpp"
#include "model/properties/property_table.hpp"

namespace sixma {

struct RankedProperty {
  Property property;
  double mcc = 0;
  double correlation = 0;  // Pearson's, with the best property.
};

// Best first, by the MCC over five grouped folds of a logistic regression on that property alone.
std::vector<RankedProperty> rank_properties(const Dataset& data, std::span<const Property> properties,
                                            std::uint64_t seed, Progress& progress);

// The best, and those of the `top` best whose correlation with it is at most `max_correlation` in size.
std::vector<RankedProperty> select_properties(std::span<const RankedProperty> ranked, std::size_t top,
                                              double max_correlation);

}  // namespace sixma
