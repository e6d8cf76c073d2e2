#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/tensor_file.hpp"
#include "model/classical/descriptors.hpp"
#include "model/classical/recipe.hpp"

namespace sixma {

// From windows to a classifier's input: crop, describe, keep some columns, scale them.
class FeatureMap {
 public:
  static FeatureMap fit(const PipelineRecipe& recipe, WindowSpan windows, LabelSpan labels);
  static FeatureMap load(const TensorFile& file, int window_length);
  TensorFile store() const;

  FeatureTable apply(WindowSpan windows) const;

  int crop() const { return crop_; }
  std::size_t width() const { return kept_.size(); }
  // Such as "BINARY 44 of 148, NCP 32 of 111".
  std::string summary() const;

 private:
  void select_before_fusion(Selector selector, WindowSpan cropped_windows, LabelSpan labels);
  void keep(std::vector<std::uint32_t> columns);
  void fit_scale(const FeatureTable& features);

  int crop_ = 0;
  std::vector<std::string> names_;
  std::vector<double> transitions_;
  Descriptor fused_;
  std::vector<std::uint32_t> kept_;  // Columns of `fused_`.
  std::vector<float> offsets_;       // A kept value becomes (value - offset) * factor.
  std::vector<float> factors_;
};

}  // namespace sixma
