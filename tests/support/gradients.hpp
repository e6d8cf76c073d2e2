// What the tests of layers share: random operands in double precision, and gradient checks.
#pragma once

#include <doctest/doctest.h>

#include <numeric>

#include "engine/device_array.hpp"
#include "engine/random.hpp"
#include "tests/support/numbers.hpp"

namespace sixma {

using Values = std::vector<double>;

inline Values random_values(Random& random, std::size_t count, bool sparse = false) {
  Values values(count);
  for (double& value : values) value = sparse && random.below(3) > 0 ? 0 : random.uniform(-1, 1);
  return values;
}

inline DeviceArray<float> placed(Backend& backend, const Values& values) {
  return {backend, std::vector<float>(values.begin(), values.end())};
}

inline double weighted_sum(const Values& y, const Values& dy) {
  return std::inner_product(y.begin(), y.end(), dy.begin(), 0.0);
}

// At a dozen places that always include both ends.
inline void check_gradient(Values& values, const DeviceArray<float>& gradient,
                           const std::function<double()>& loss) {
  const std::vector<float> found = gradient.download();
  for (std::size_t i = 0; i < 12; ++i) {
    const std::size_t place = i * (values.size() - 1) / 11;
    CHECK(found[place] == doctest::Approx(finite_difference(values[place], loss)).epsilon(1e-4));
  }
}

}  // namespace sixma
