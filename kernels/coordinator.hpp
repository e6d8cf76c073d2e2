#pragma once

#include "kernels/host_device.hpp"
#include "kernels/operands.hpp"
#include "kernels/scalar_math.hpp"

namespace sixma {

inline constexpr int kMostBranches = 4;

// The CNN's last unit as scoring uses it: the branches' confidences to a score.
struct Coordinator {
  int branches = 0;
  float weights[kMostBranches] = {};
  float bias = 0;

  SIXMA_HOST_DEVICE float score(const float (&confidences)[kMostBranches]) const {
    float logit = bias;
    for (int b = 0; b < kMostBranches; ++b) logit += b < branches ? weights[b] * confidences[b] : 0.0F;
    return sigmoid(logit);
  }

  // One window's part of Backend::coordinate.
  SIXMA_HOST_DEVICE float coordinate(Matrix logits, int window) const {
    float confidences[kMostBranches] = {};
    for (int b = 0; b < kMostBranches; ++b) {
      if (b < branches) confidences[b] = logits.at(b, window) = sigmoid(logits.at(b, window));
    }
    return score(confidences);
  }
};

}  // namespace sixma
