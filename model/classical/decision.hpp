#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/scalar_math.hpp"
#include "model/predictor.hpp"

namespace sixma {

// The sigmoid, rounded so that the call is positive exactly where the decision is.
inline float score_of_decision(float decision) {
  return decision > 0 ? std::max(std::nextafter(kCallThreshold, 1.0F), sigmoid(decision))
                      : std::min(kCallThreshold, sigmoid(decision));
}

}  // namespace sixma
