// Convolutions that skip zero inputs. After ReLU about four in five are zero, and nearly all of a one-hot.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/operands.hpp"

namespace sixma::cpu {

// Both arrays are aligned for any vector.
struct ConvScratch {
  std::uint64_t* masks = nullptr;
  float* floats = nullptr;
};

std::size_t conv1d_masks(const Conv1dShape& shape);

struct Conv1dPlan {
  Conv1dShape shape;
  int left = 0;                    // How many positions back tap 0 reads.
  const float* weights = nullptr;  // [in][tap][out]
  const float* bias = nullptr;
  std::uint64_t* masks = nullptr;  // Scratch for conv1d_masks(shape) words.
  // Takes the input channels 64 at a time, so that their weights stay in the L1 cache. It changes the
  // rounding.
  bool by_word = false;
};

// x: [count][length][in], y: [count][length][out].
void conv1d(const Conv1dPlan& plan, int count, const float* x, float* y);

std::size_t conv1d_gradient_masks(const Conv1dShape& shape);
std::size_t conv1d_gradient_floats(const Conv1dShape& shape);

// Overwrites dweights, [tap][in][out], and dbias with their sums over the samples.
void conv1d_weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy,
                            float* dweights, float* dbias, ConvScratch scratch);

}  // namespace sixma::cpu
