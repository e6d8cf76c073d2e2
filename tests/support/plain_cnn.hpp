// The branched CNN as plain loops in double precision, for every fast path to be compared with.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/fused_cnn.hpp"
#include "engine/random.hpp"

namespace sixma {

// The published shapes, with random encoding tables.
CnnLayout random_layout(Random& random);
std::vector<float> random_parameters(const CnnLayout& layout, Random& random);

struct PlainCnn {
  const CnnLayout& layout;
  std::span<const float> parameters;
  // Convolutions' weights and activations are rounded to this, or flipped ReLUs alone would move gradients by
  // several percent.
  ElementType rounding = ElementType::kFloat32;
  std::uint32_t dropout_key = 0;
  std::uint32_t keep = 128;

  double branch_logit(int branch, PackedWindow window) const;
  // Returns the loss, and adds `scale` times its gradient.
  double add_gradients(PackedWindow window, int sample, int label, double scale,
                       std::span<double> gradients) const;
};

}  // namespace sixma
