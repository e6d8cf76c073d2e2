#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/tensor_file.hpp"

namespace sixma {

// Boosted trees, each stored complete: split n has children 2n + 1 and 2n + 2, and a leaf that came early
// fills all the places below it. So a walk takes kDepth steps, whatever a model file holds.
struct Forest {
  static constexpr int kDepth = 3;
  static constexpr std::size_t kLeaves = 1 << kDepth;
  static constexpr std::size_t kSplits = kLeaves - 1;

  std::vector<std::uint32_t> columns;  // [tree][split]
  std::vector<float> thresholds;       // [tree][split]; a lower value goes to the first child.
  std::vector<float> leaves;           // [tree][leaf]

  std::size_t size() const { return leaves.size() / kLeaves; }
  // An index into `leaves`.
  std::size_t leaf_of(std::size_t tree, std::span<const float> features) const;
  // Log odds.
  float decision(std::span<const float> features) const;
  // Adds to every decision.
  void shift(float log_odds);

  TensorFile store() const;
  static Forest load(const TensorFile& file, std::size_t column_count);
};

}  // namespace sixma
