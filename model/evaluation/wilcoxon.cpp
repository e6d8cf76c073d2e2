#include "model/evaluation/wilcoxon.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace sixma {
namespace {

// Differences of metrics that are equal but for rounding, such as 3/176 - 2/176 and 2/176 - 1/176, must tie.
constexpr double kResolution = 1e-12;

// The chance that a random subset of `ranks` adds up to at most `limit`.
double exact_tail(std::span<const std::size_t> ranks, std::size_t limit) {
  std::vector<double> chance(limit + 1);
  chance[0] = 1;
  for (const std::size_t rank : ranks)
    for (std::size_t sum = limit + 1; sum-- > 0;)
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
  return std::min(1.0, std::accumulate(chance.begin(), chance.end(), 0.0));
}

double normal_tail(std::span<const std::size_t> ranks, std::size_t limit) {
  double mean = 0;
  double variance = 0;
  for (const double rank : ranks) {
    mean += rank / 2;
    variance += rank * rank / 4;
  }
  return std::erfc((mean - limit) / std::sqrt(2 * variance)) / 2;
}

}  // namespace

SignedRankTest signed_rank_test(std::span<const double> differences) {
  std::vector<double> sorted;
  for (const double difference : differences)
    if (std::abs(difference) > kResolution) sorted.push_back(difference);
  std::ranges::sort(sorted, {}, [](double difference) { return std::abs(difference); });

  // Twice each rank, so that mean ranks stay whole.
  std::vector<std::size_t> doubled_ranks;
  std::size_t doubled_losses = 0;
  SignedRankTest test;
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && std::abs(sorted[end]) - std::abs(sorted[first]) <= kResolution) ++end;
    const std::size_t doubled = first + end + 1;
    for (std::size_t i = first; i < end; ++i) {
      doubled_ranks.push_back(doubled);
      if (sorted[i] > 0) {
        ++test.wins;
        test.statistic += doubled / 2.0;
      } else {
        ++test.losses;
        doubled_losses += doubled;
      }
    }
  }
  test.exact = sorted.size() <= kMostExactPairs;
  test.p_value = (test.exact ? exact_tail : normal_tail)(doubled_ranks, doubled_losses);
  return test;
}

}  // namespace sixma
