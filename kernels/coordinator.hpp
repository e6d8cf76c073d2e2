#pragma once

#include <cstdint>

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

// A confidence lies in [0, 1], so some branches' logits already bound the score.
struct ScoreBound {
  Coordinator coordinator;
  std::uint32_t known = 0;  // A bit for each branch whose logit is there.
  float threshold = 0;

  // Whether the window's score could reach the threshold. `logits` is [branch][window].
  SIXMA_HOST_DEVICE bool reachable(Matrix logits, int window) const {
    constexpr float kRounding = 1e-6F;
    float best[kMostBranches] = {};
    for (int b = 0; b < kMostBranches; ++b) {
      best[b] = (known >> b & 1) != 0 ? sigmoid(logits.at(b, window))
                                      : static_cast<float>(coordinator.weights[b] > 0);
    }
    return coordinator.score(best) + kRounding >= threshold;
  }
};

}  // namespace sixma
