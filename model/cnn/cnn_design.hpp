#pragma once

#include <string>
#include <vector>

#include "data/windows.hpp"
#include "engine/backend.hpp"
#include "engine/parameter_table.hpp"
#include "model/cnn/encodings.hpp"

namespace sixma {

// The choices that fix the branches of i6mA-CNN. The defaults are the published network.
struct CnnDesign {
  WindowShape shape{};
  std::vector<BranchKind> branches{BranchKind::kMonomer, BranchKind::kDimer, BranchKind::kDpp,
                                   BranchKind::kDensity};
  DppTable properties = published_properties();

  bool operator==(const CnnDesign&) const = default;

  std::vector<std::string> branch_names() const;
  // Adds the branches' parameters to `table`.
  std::vector<BranchLayout> lay_out(ParameterTable& table) const;
  Facts describe() const;

  void store(TensorFile& file) const;
  static CnnDesign load(const TensorFile& file, WindowShape shape);
};

// Branches in their fixed order, from names in any order.
std::vector<BranchKind> parse_branches(const std::vector<std::string>& names);

}  // namespace sixma
