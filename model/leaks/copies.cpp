#include "model/leaks/copies.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sixma {

Copies count_copies(const Dataset& data, std::vector<std::uint32_t> rows) {
  const auto order = [&](std::uint32_t a, std::uint32_t b) {
    return std::memcmp(data.windows[a].words, data.windows[b].words,
                       words_for(data.windows.length()) * sizeof(BasePlanes));
  };
  std::ranges::sort(rows, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(order(a, b), data.labels[a]) < std::pair(0, data.labels[b]);
  });
  Copies copies;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (order(rows[i - 1], rows[i]) != 0) continue;
    ++copies.duplicates;
    copies.in_both_classes += data.labels[rows[i - 1]] != data.labels[rows[i]];
  }
  return copies;
}

}  // namespace sixma
