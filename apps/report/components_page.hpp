#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/classical/feature_file.hpp"

namespace sixma {

struct ComponentsSetup {
  std::span<const std::string> descriptors;
  std::span<const double> transitions;
  int crop = 0;            // That the records have had.
  std::uint64_t seed = 0;  // Picks the windows to plot from a large set.
};

// The report of `features`: the first two principal components of each descriptor.
std::string components_page(const FeatureRecords& records, const ComponentsSetup& setup,
                            std::string_view command);

}  // namespace sixma
