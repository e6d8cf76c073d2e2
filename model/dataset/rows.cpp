#include "model/dataset/rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "engine/random.hpp"

namespace sixma {

std::vector<std::uint32_t> all_rows(std::size_t count) {
  std::vector<std::uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0U);
  return rows;
}

Dataset select_rows(const Dataset& data, Rows rows) {
  return {data.shape, data.windows.select(rows), select_rows(data.labels, rows), data.skipped};
}

void require_both_classes(LabelSpan labels) {
  if (std::ranges::count(labels, 0) == 0 || std::ranges::count(labels, 1) == 0)
    throw std::runtime_error("training needs both positive and negative windows");
}

float prior_log_odds(LabelSpan labels) {
  const auto positives = static_cast<double>(std::ranges::count(labels, 1));
  return static_cast<float>(std::log(positives / (static_cast<double>(labels.size()) - positives)));
}

std::uint64_t checksum(const Dataset& data) {
  const WindowSpan windows = data.windows.span();
  std::uint64_t sum = windows.length;
  for (const BasePlanes& word : std::span(windows.words, windows.word_count()))
    sum = derive_seed(derive_seed(sum, word.low), word.high);
  for (const std::uint8_t label : data.labels) sum = derive_seed(sum, label);
  return sum;
}

}  // namespace sixma
