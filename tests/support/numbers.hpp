// Plain arithmetic in double precision, and ways to compare with it.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "kernels/operands.hpp"

namespace sixma {

// To nearest, ties to even.
inline float to_bfloat16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::bit_cast<float>((bits + 0x7fffU + (bits >> 16 & 1)) & 0xffff0000U);
}

// Calls visit(x, weight, y) with the indices of each product in one sample's convolution.
void for_each_product(const Conv1dShape& shape, auto visit) {
  for (int position = 0; position < shape.length; ++position) {
    for (int tap = 0; tap < shape.taps; ++tap) {
      const int source = position + tap - shape.left_padding();
      if (source < 0 || source >= shape.length) continue;
      for (int in = 0; in < shape.in; ++in) {
        for (int out = 0; out < shape.out; ++out) {
          visit(source * shape.in + in, (tap * shape.in + in) * shape.out + out, position * shape.out + out);
        }
      }
    }
  }
}

// Infinite if the sizes differ or a value is NaN.
double largest_difference(const auto& found, const auto& wanted) {
  double largest = std::size(found) == std::size(wanted) ? 0 : std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < std::min(std::size(found), std::size(wanted)); ++i) {
    const double difference = std::abs(static_cast<double>(found[i]) - wanted[i]);
    largest =
        std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(largest, difference);
  }
  return largest;
}

// The slope of `loss`, which reads `value`, by central differences.
template <class Real>
double finite_difference(Real& value, const std::function<double()>& loss, Real step = 1e-6) {
  const Real start = value;
  const Real above = value = start + step;
  const double rise = loss();
  const Real below = value = start - step;
  const double fall = loss();
  value = start;
  return (rise - fall) / (above - below);
}

}  // namespace sixma
