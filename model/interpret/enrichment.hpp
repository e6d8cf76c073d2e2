#pragma once

#include <array>
#include <cstddef>

namespace sixma {

// Indexed by label: negatives, then positives.
using ClassCounts = std::array<std::size_t, 2>;

// Fisher's exact test, one-tailed: the chance of so many `hits` among the positives if class does not matter.
double enrichment_p(ClassCounts hits, ClassCounts totals);

}  // namespace sixma
