#include "engine/parallel.hpp"

#include <doctest/doctest.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace sixma {

TEST_CASE("parallel_for runs each item once, nests, and rethrows the first failure") {
  set_thread_count(3);
  std::vector<int> runs(100);
  parallel_for(10, [&](std::size_t outer, int) {
    parallel_for(10, [&](std::size_t inner, int worker) { runs[10 * outer + inner] += 1 + worker; });
  });
  CHECK(runs == std::vector<int>(100, 1));
  const auto fail_from_five = [](std::size_t item, int) {
    if (item >= 5) throw std::runtime_error(std::to_string(item));
  };
  CHECK_THROWS_WITH(parallel_for(50, fail_from_five), "5");
  set_thread_count(0);
}

}  // namespace sixma
