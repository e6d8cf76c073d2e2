#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "model/dataset/rows.hpp"

namespace sixma {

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
