#include "data/io/sorted_spool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace sixma {

TEST_CASE("a sorted spool gives each value back in its range, on every pass") {
  std::mt19937 random(1);
  for (const std::size_t run_length : {7, 3000, 100'000}) {
    SortedSpool spool(run_length);
    std::vector<std::uint64_t> values(5000);
    for (std::uint64_t& value : values) spool.add(value = random() % 4000);
    std::ranges::sort(values);
    for (int pass = 0; pass < 2; ++pass) {
      spool.rewind();
      std::vector<std::uint64_t> taken;
      for (const std::uint64_t limit : {0, 1, 700, 701, 3999, 4000}) {
        std::vector<std::uint64_t> part = spool.take_below(limit);
        std::ranges::sort(part);
        taken.insert(taken.end(), part.begin(), part.end());
        CHECK(std::ssize(taken) == std::ranges::lower_bound(values, limit) - values.begin());
      }
      CHECK(taken == values);
    }
  }
}

}  // namespace sixma
