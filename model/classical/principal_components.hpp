#pragma once

#include <array>

#include "model/classical/feature_table.hpp"

namespace sixma {

struct PrincipalComponents {
  FeatureTable coordinates;                 // [row][2]
  std::array<double, 2> variance_shares{};  // Both 0 if the rows are all equal.
};

// The first two, of centred but unscaled columns. Each points the way of its largest loading.
// There must be two columns or more.
PrincipalComponents principal_components(FeatureTable features);

}  // namespace sixma
