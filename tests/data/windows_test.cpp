#include "data/windows.hpp"

#include <doctest/doctest.h>

namespace sixma {

TEST_CASE("packed windows give back their letters in upper case") {
  Windows windows(5);
  CHECK(windows.try_append("acGTA"));
  CHECK_FALSE(windows.try_append("ACNTA"));
  REQUIRE(windows.size() == 1);
  CHECK(windows.letters(0) == "ACGTA");
}

}  // namespace sixma
