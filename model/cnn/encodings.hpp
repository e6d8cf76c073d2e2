// The four views of a window that i6mA-CNN learns from.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/operands.hpp"

namespace sixma {

enum class BranchKind { kMonomer, kDimer, kDpp, kDensity };

inline constexpr std::array<std::string_view, 4> kBranchNames = {"monomer", "dimer", "dpp", "density"};

inline std::string name_of(BranchKind kind) {
  return std::string(kBranchNames.at(static_cast<std::size_t>(kind)));
}
std::optional<BranchKind> find_branch(std::string_view name);

inline constexpr int kMostProperties = 256;

// Dinucleotide physicochemical properties, each z-scored over the 16 dimers.
struct DppTable {
  std::vector<std::string> names;
  std::vector<float> values;  // [PackedWindow::dimer][property]

  bool operator==(const DppTable&) const = default;
};

DppTable published_properties();

struct Encoding {
  EncodingShape shape;
  std::vector<float> table;
};

Encoding encoding_of(BranchKind kind, const DppTable& properties);

}  // namespace sixma
