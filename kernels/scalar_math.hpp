// Formulas on single values, shared by every back end and path.
#pragma once

#include <cmath>

#include "kernels/host_device.hpp"

namespace sixma {

SIXMA_HOST_DEVICE inline float sigmoid(float x) { return 1.0F / (1.0F + expf(-x)); }

// Works from the output, so the forward pass need not keep its input.
SIXMA_HOST_DEVICE inline float sigmoid_slope(float y) { return y * (1.0F - y); }

// Binary cross-entropy of sigmoid(logit), in the form that cannot overflow.
SIXMA_HOST_DEVICE inline float cross_entropy(float logit, float label) {
  return fmaxf(logit, 0.0F) - logit * label + log1pf(expf(-fabsf(logit)));
}

inline constexpr float kAdamBeta1 = 0.9F;
inline constexpr float kAdamBeta2 = 0.999F;
inline constexpr float kAdamEpsilon = 1e-7F;

// Keras's form: `rate` already holds the bias correction.
SIXMA_HOST_DEVICE inline void adam_update(float gradient, float rate, float& parameter, float& mean,
                                          float& variance) {
  mean = kAdamBeta1 * mean + (1.0F - kAdamBeta1) * gradient;
  variance = kAdamBeta2 * variance + (1.0F - kAdamBeta2) * gradient * gradient;
  parameter -= rate * mean / (sqrtf(variance) + kAdamEpsilon);
}

}  // namespace sixma
