#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

namespace sixma {

// 1 for a site and 0 otherwise, one for each row.
using LabelSpan = std::span<const std::uint8_t>;

inline void require_both_classes(LabelSpan labels) {
  if (std::ranges::count(labels, 0) == 0 || std::ranges::count(labels, 1) == 0)
    throw std::runtime_error("training needs both positive and negative windows");
}

// ln(positives / negatives).
inline float prior_log_odds(LabelSpan labels) {
  const auto positives = static_cast<double>(std::ranges::count(labels, 1));
  return static_cast<float>(std::log(positives / (static_cast<double>(labels.size()) - positives)));
}

// A row of numbers for each window, in host memory.
struct FeatureTable {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values = std::vector<float>(rows * columns);

  std::span<float> row(std::size_t i) { return {values.data() + i * columns, columns}; }
  std::span<const float> row(std::size_t i) const { return {values.data() + i * columns, columns}; }
};

// With each column's mean taken off.
inline FeatureTable centred(FeatureTable table) {
  std::vector<double> sums(table.columns);
  for (std::size_t row = 0; row < table.rows; ++row)
    for (std::size_t column = 0; column < table.columns; ++column) sums[column] += table.row(row)[column];
  for (std::size_t row = 0; row < table.rows; ++row)
    for (std::size_t column = 0; column < table.columns; ++column)
      table.row(row)[column] -= sums[column] / table.rows;
  return table;
}

inline double squared_norm(std::span<const float> x) {
  return std::transform_reduce(x.begin(), x.end(), x.begin(), 0.0);
}

}  // namespace sixma
