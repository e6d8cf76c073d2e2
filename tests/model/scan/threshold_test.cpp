#include "model/scan/threshold.hpp"

#include <doctest/doctest.h>

#include "model/usage_error.hpp"

namespace sixma {

TEST_CASE("the threshold is the lowest that keeps to the false positive rate, ties included") {
  const HeldOut held_out{.scores = {0.1F, 0.9F, 0.7F, 0.7F, 0.2F, 0.95F, 0.8F, 0.6F, 0.3F},
                         .labels = {0, 0, 0, 0, 0, 1, 1, 1, 1}};
  for (const double rate : {0.2, 0.4, 0.59}) {
    const HeldOutRates rates = rates_at(held_out, threshold_for_false_positives(held_out, rate));
    CHECK(rates.false_positives == 0.2);
    CHECK(rates.recall == 0.5);
    CHECK(rates.precision(0.1).value_or(0) == doctest::Approx(0.05 / (0.05 + 0.18)));
  }
  CHECK(rates_at(held_out, threshold_for_false_positives(held_out, 0.6)).recall == 1);
  CHECK(threshold_for_false_positives(held_out, 1) == 0);
  CHECK_FALSE(rates_at(held_out, 0.92F).precision(0.1));
  CHECK_THROWS_AS(threshold_for_false_positives(held_out, 0.1), UsageError);
  CHECK_THROWS_WITH(threshold_for_false_positives({}, 0.1), doctest::Contains("give --threshold"));
}

}  // namespace sixma
