#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/dataset.hpp"
#include "model/evaluation/metrics.hpp"
#include "model/properties/property_table.hpp"

namespace sixma {

// Logistic regression on one property of each dimer in a window, as scikit-learn fits it with C = 1 and
// balanced class weights. The five folds' models are fitted together, in the lanes of one vector.
class DimerRegression {
 public:
  static constexpr std::uint32_t kFolds = 5;

  // Both arguments must outlive it.
  DimerRegression(const Dataset& data, std::span<const std::uint32_t> fold_of);

  // The calls on every window by the model that did not train on it.
  Confusion cross_validate(const DimerValues& values) const;

 private:
  class Fit;
  using Lanes = std::array<float, 8>;

  std::span<const std::uint8_t> dimers_of(std::size_t row) const {
    return {&dimers_[row * inputs_], inputs_};
  }

  std::span<const std::uint8_t> labels_;
  std::span<const std::uint32_t> fold_of_;
  std::size_t inputs_;
  std::vector<std::uint8_t> dimers_;  // [row][input]. The last input is the intercept's constant.
  std::array<std::array<Lanes, 2>, kFolds> row_weights_{};  // [fold][label]; 0 in the fold's own lane.
};

}  // namespace sixma
