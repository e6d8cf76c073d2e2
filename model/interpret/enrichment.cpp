#include "model/interpret/enrichment.hpp"

#include <algorithm>
#include <cmath>

namespace sixma {
namespace {

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

}  // namespace

double enrichment_p(ClassCounts hits, ClassCounts totals) {
  const std::size_t all_hits = hits[0] + hits[1];
  const double log_ways = log_choose(totals[0] + totals[1], all_hits);
  double sum = 0;
  for (std::size_t k = hits[1]; k <= std::min(all_hits, totals[1]); ++k)
    sum += std::exp(log_choose(totals[1], k) + log_choose(totals[0], all_hits - k) - log_ways);
  return std::min(sum, 1.0);
}

}  // namespace sixma
