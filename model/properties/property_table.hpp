// Tables of dinucleotide physicochemical properties (DPPs).
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "model/cnn/encodings.hpp"

namespace sixma {

// In the order of PackedWindow::dimer.
using DimerValues = std::array<double, 16>;

struct Property {
  std::string name;
  DimerValues values{};

  // With mean 0 and population deviation 1.
  DimerValues z_scores() const;
};

std::string dimer_name(int dimer);

// Takes a row for each property under a header that names the 16 dimers, whose other columns are ignored, or
// a row for each dimer under a header that names the properties.
std::vector<Property> read_properties(const std::string& path);

// As the network takes them.
DppTable standardize(std::span<const Property> properties);

}  // namespace sixma
