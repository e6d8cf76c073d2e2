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

// x: [count][length][in], y: [count][length][out], weights: [in][tap][out]. Tap 0 reads `left` positions
// back. `masks` is scratch for conv1d_masks(shape) words.
void conv1d(const Conv1dShape& shape, int left, int count, const float* x, const float* weights,
            const float* bias, float* y, std::uint64_t* masks);

std::size_t conv1d_gradient_masks(const Conv1dShape& shape);
std::size_t conv1d_gradient_floats(const Conv1dShape& shape);

// Overwrites dweights, [tap][in][out], and dbias with their sums over the samples.
void conv1d_weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy,
                            float* dweights, float* dbias, ConvScratch scratch);

}  // namespace sixma::cpu
