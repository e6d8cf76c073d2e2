// The ways to turn a window into numbers. docs/ricepred.md defines each.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/packed_window.hpp"
#include "model/classical/feature_table.hpp"

namespace sixma {

// The one descriptor that depends on other windows, through their transition_probabilities.
inline constexpr std::string_view kMarkovDescriptor = "Markov";

// Made for windows of one length.
struct Descriptor {
  std::vector<std::string> columns;
  // Fills one value for each column; they are zero beforehand.
  std::function<void(PackedWindow, float*)> write;

  FeatureTable describe(WindowSpan windows) const;
};

// 6mA-RicePred's thirteen, then the CNN's four.
std::vector<std::string> descriptor_names();

// Names typed in any case, as descriptor_names spells them. Throws UsageError for an unknown or repeated one.
std::vector<std::string> parse_descriptors(std::span<const std::string> typed);

// The descriptors side by side, with columns such as "NCP.3.amino". Only Markov needs `transitions`.
Descriptor make_descriptor(std::span<const std::string> names, int length,
                           std::span<const double> transitions);

}  // namespace sixma
