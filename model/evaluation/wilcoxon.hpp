#pragma once

#include <cstddef>
#include <span>

namespace sixma {

// Past this many untied pairs, the normal approximation stands in for the exact distribution.
inline constexpr std::size_t kMostExactPairs = 1000;

struct SignedRankTest {
  std::size_t wins = 0;
  std::size_t losses = 0;
  double statistic = 0;  // The sum of the ranks of the positive differences.
  double p_value = 1;
  bool exact = true;
};

// Wilcoxon's one-tailed test that the differences tend to be positive. Zeros are dropped, equal sizes share
// their mean rank, and the p-value counts every way of signing those ranks.
SignedRankTest signed_rank_test(std::span<const double> differences);

}  // namespace sixma
