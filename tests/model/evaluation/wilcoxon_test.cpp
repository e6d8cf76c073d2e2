#include "model/evaluation/wilcoxon.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace sixma {

TEST_CASE("the signed-rank test matches SciPy's exact one, with ties and zeros") {
  struct Case {
    std::vector<double> differences;
    double statistic, p_value;
  };
  const std::vector<Case> cases{
      {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 55, 0.0009765625},
      {{3, -1, 1, 2, 2, -2, 0, 4, 1, 0, 5, -3}, 40.5, 0.107421875},
      {{1, 1, 1, -1, 1, 1, 0, 1}, 24, 0.0625},
      {{-2, -1, -1, 3, -4}, 4, 0.84375},
      {{4, -1, 6, -7, 9, 12, -2, 15, 3, 5, -8, 11, 13, 14, -10, 16, 17}, 125, 0.01007843017578125},
      {{0.3 - 0.2, 0.1 - 0.2, 0.8 - 0.7}, 4, 0.5},
      {{0, 0}, 0, 1}};
  for (const Case& stored : cases) {
    const SignedRankTest test = signed_rank_test(stored.differences);
    CHECK(test.exact);
    CHECK(test.statistic == stored.statistic);
    CHECK(test.p_value == doctest::Approx(stored.p_value).epsilon(1e-12));
  }
}

TEST_CASE("very many pairs get SciPy's normal approximation") {
  std::vector<double> differences(1500);
  for (int i = 0; i < 1500; ++i) differences[i] = i % 9 - 4 + (i % 97 == 0 ? 1 : 0);
  const SignedRankTest test = signed_rank_test(differences);
  CHECK_FALSE(test.exact);
  CHECK(test.p_value == doctest::Approx(0.47144648567001973).epsilon(1e-10));
}

}  // namespace sixma
