// Finite numbers can still overflow in a model, and infinities can then meet and make a score NaN.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/tensor_file.hpp"

namespace sixma {

// The largest fp16. The widest network, with every weight this large, stays within fp32.
inline constexpr double kLargestWeight = 65504;
// Above any feature of a classical model, and any factor that scales one.
inline constexpr double kLargestFeature = 1e7;

template <class T>
bool all_within(const std::vector<T>& values, double largest) {
  return std::ranges::all_of(values, [largest](T value) { return std::abs(value) <= largest; });
}

template <class T>
std::vector<T> get_within(double largest, const TensorFile& file, const std::string& name,
                          const TensorFile::Shape& shape = {}) {
  std::vector<T> values = file.get<T>(name, shape);
  if (!all_within(values, largest))
    throw std::runtime_error("its array " + name +
                             " has values that no training gives; copy or train it again");
  return values;
}

}  // namespace sixma
