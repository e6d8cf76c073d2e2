// Some rows of a data set, and what their labels add up to.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/dataset.hpp"

namespace sixma {

// 1 for a site and 0 otherwise, one for each row.
using LabelSpan = std::span<const std::uint8_t>;

// 0, 1, ..., count - 1.
std::vector<std::uint32_t> all_rows(std::size_t count);

template <typename Value>
std::vector<Value> select_rows(const std::vector<Value>& values, Rows rows) {
  std::vector<Value> selected;
  selected.reserve(rows.size());
  for (const std::uint32_t row : rows) selected.push_back(values[row]);
  return selected;
}

Dataset select_rows(const Dataset& data, Rows rows);

void require_both_classes(LabelSpan labels);

// ln(positives / negatives).
float prior_log_odds(LabelSpan labels);

// Of the windows and labels in order, whatever files they came from.
std::uint64_t checksum(const Dataset& data);

}  // namespace sixma
