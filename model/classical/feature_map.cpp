#include "model/classical/feature_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "engine/bounded_array.hpp"
#include "engine/parallel.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/transitions.hpp"

namespace sixma {
namespace {

// A column that varies less than this is constant, and is not stretched.
constexpr float kLeastRange = 1e-6F;

}  // namespace

FeatureMap FeatureMap::fit(const PipelineRecipe& recipe, WindowSpan windows, LabelSpan labels) {
  const Windows centres = cropped(windows, recipe.crop);
  FeatureMap map;
  map.crop_ = recipe.crop;
  map.names_ = recipe.descriptors;
  if (std::ranges::count(map.names_, kMarkovDescriptor) > 0)
    map.transitions_ = transition_probabilities(centres.span());
  map.fused_ = make_descriptor(map.names_, centres.length(), map.transitions_);

  std::vector<std::uint32_t> columns(map.fused_.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  map.keep(columns);
  if (recipe.select_before) map.select_before_fusion(recipe.selector, centres.span(), labels);
  if (recipe.select_after) {
    columns = select_columns(recipe.selector, map.apply(windows), labels);
    for (std::uint32_t& column : columns) column = map.kept_[column];
    map.keep(columns);
  }
  if (recipe.scale) map.fit_scale(map.apply(windows));
  return map;
}

void FeatureMap::select_before_fusion(Selector selector, WindowSpan cropped_windows, LabelSpan labels) {
  std::vector<std::vector<std::uint32_t>> chosen(names_.size());
  std::vector<std::uint32_t> widths(names_.size());
  parallel_for(names_.size(), [&](std::size_t i, int /*worker*/) {
    const Descriptor one =
        make_descriptor(std::span(names_).subspan(i, 1), cropped_windows.length, transitions_);
    widths[i] = one.columns.size();
    chosen[i] = select_columns(selector, one.describe(cropped_windows), labels);
  });
  std::vector<std::uint32_t> columns;
  for (std::uint32_t i = 0, first = 0; i < names_.size(); first += widths[i++])
    for (const std::uint32_t column : chosen[i]) columns.push_back(first + column);
  keep(columns);
}

void FeatureMap::keep(std::vector<std::uint32_t> columns) {
  kept_ = std::move(columns);
  offsets_.assign(width(), 0);
  factors_.assign(width(), 1);
}

void FeatureMap::fit_scale(const FeatureTable& features) {
  offsets_.assign(features.row(0).begin(), features.row(0).end());
  std::vector<float> highest = offsets_;
  for (std::size_t row = 1; row < features.rows; ++row) {
    for (std::size_t column = 0; column < width(); ++column) {
      offsets_[column] = std::min(offsets_[column], features.row(row)[column]);
      highest[column] = std::max(highest[column], features.row(row)[column]);
    }
  }
  for (std::size_t column = 0; column < width(); ++column) {
    const float range = highest[column] - offsets_[column];
    factors_[column] = range < kLeastRange ? 1 : 1 / range;
  }
}

FeatureTable FeatureMap::apply(WindowSpan windows) const {
  const Windows centres = cropped(windows, crop_);
  FeatureTable features{windows.count, width()};
  std::vector<float> all(fused_.columns.size());
  for (std::size_t row = 0; row < windows.count; ++row) {
    std::ranges::fill(all, 0);
    fused_.write(centres[row], all.data());
    const std::span<float> out = features.row(row);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = (all[kept_[i]] - offsets_[i]) * factors_[i];
  }
  return features;
}

std::string FeatureMap::summary() const {
  std::vector<std::string> parts;
  for (const std::string& name : names_) {
    const auto belongs = [prefix = name + "."](const std::string& column) {
      return column.starts_with(prefix);
    };
    const auto kept =
        std::ranges::count_if(kept_, belongs, [&](std::uint32_t i) { return fused_.columns[i]; });
    parts.push_back(fmt::format("{} {} of {}", name, kept, std::ranges::count_if(fused_.columns, belongs)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

TensorFile FeatureMap::store() const {
  TensorFile file;
  file.set_text("crop", fmt::to_string(crop_));
  file.set_text("descriptors", fmt::to_string(fmt::join(names_, " ")));
  if (!transitions_.empty()) file.set<double>("transitions", transitions_);
  file.set<std::uint32_t>("columns", kept_);
  file.set<float>("offsets", offsets_);
  file.set<float>("factors", factors_);
  return file;
}

FeatureMap FeatureMap::load(const TensorFile& file, int window_length) {
  FeatureMap map;
  map.crop_ = static_cast<int>(file.integer("crop", 0, largest_crop(window_length)));
  std::istringstream names(file.text("descriptors"));
  for (std::string name; names >> name;) map.names_.push_back(name);
  if (file.has("transitions")) map.transitions_ = get_within<double>(1, file, "transitions");
  map.fused_ = make_descriptor(map.names_, window_length - 2 * map.crop_, map.transitions_);

  map.kept_ = file.get<std::uint32_t>("columns");
  const bool ascending = std::ranges::adjacent_find(map.kept_, std::greater_equal()) == map.kept_.end();
  if (map.kept_.empty() || !ascending || map.kept_.back() >= map.fused_.columns.size())
    throw std::runtime_error("the model's columns are not those of its descriptors");
  map.offsets_ = get_within<float>(kLargestFeature, file, "offsets", {map.width()});
  map.factors_ = get_within<float>(kLargestFeature, file, "factors", {map.width()});
  return map;
}

}  // namespace sixma
