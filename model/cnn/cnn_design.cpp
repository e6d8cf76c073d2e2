#include "model/cnn/cnn_design.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "data/io/text.hpp"
#include "engine/bounded_array.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

struct ConvSize {
  int filters;
  int taps;
};
constexpr std::array<ConvSize, 3> kConvSizes{{{128, 5}, {64, 3}, {32, 3}}};

TensorFile::Shape sizes(auto... values) { return {static_cast<std::size_t>(values)...}; }

}  // namespace

std::vector<BranchKind> parse_branches(const std::vector<std::string>& names) {
  std::set<BranchKind> kinds;
  for (const std::string& name : names) {
    const auto kind = find_branch(lower_case(name));
    if (!kind)
      throw UsageError(
          fmt::format("'{:.40}' is not a branch; choose from {}", name, fmt::join(kBranchNames, ", ")));
    kinds.insert(*kind);
  }
  return {kinds.begin(), kinds.end()};
}

std::vector<std::string> CnnDesign::branch_names() const {
  std::vector<std::string> names(branches.size());
  std::ranges::transform(branches, names.begin(), name_of);
  return names;
}

std::vector<BranchLayout> CnnDesign::lay_out(ParameterTable& table) const {
  std::vector<BranchLayout> layouts;
  for (const BranchKind kind : branches) {
    Encoding encoding = encoding_of(kind, properties);
    BranchLayout layout{encoding.shape, std::move(encoding.table)};
    const int positions = layout.encoding.positions(shape.length);
    int channels = layout.encoding.channels;
    for (std::size_t i = 0; i < kConvSizes.size(); ++i) {
      const auto [filters, taps] = kConvSizes[i];
      layout.convs[i] = {.length = positions, .in = channels, .out = filters, .taps = taps, .relu = true};
      layout.conv_offsets[i] =
          table.add_linear(fmt::format("{}.conv{}", name_of(kind), i + 1), sizes(taps, channels, filters));
      channels = filters;
    }
    layout.dense = table.add_linear(name_of(kind) + ".dense", sizes(positions * channels, 1));
    layouts.push_back(std::move(layout));
  }
  return layouts;
}

Facts CnnDesign::describe() const {
  Facts facts{{"branches", fmt::to_string(fmt::join(branch_names(), ", "))}};
  if (properties != published_properties())
    facts.emplace_back("properties", fmt::to_string(fmt::join(properties.names, ", ")));
  return facts;
}

void CnnDesign::store(TensorFile& file) const {
  file.set_text("branches", fmt::to_string(fmt::join(branch_names(), ",")));
  file.set_text("channel_order", kBaseLetters);
  file.set_text("dpp.names", fmt::to_string(fmt::join(properties.names, "\n")));
  file.set<float>("dpp.table", properties.values, sizes(16, properties.names.size()));
}

CnnDesign CnnDesign::load(const TensorFile& file, WindowShape shape) {
  if (file.text("channel_order") != kBaseLetters) throw std::runtime_error("its channel order is not ATGC");
  CnnDesign design{shape,
                   parse_branches(split_text(file.text("branches"), ',')),
                   {split_text(file.text("dpp.names"), '\n'), {}}};
  const std::size_t count = design.properties.names.size();
  if (design.branches.empty()) throw std::runtime_error("it has no branches");
  if (count == 0 || count > kMostProperties)
    throw std::runtime_error(fmt::format("it has {} properties", count));
  design.properties.values = get_within<float>(kLargestWeight, file, "dpp.table", sizes(16, count));
  return design;
}

}  // namespace sixma
