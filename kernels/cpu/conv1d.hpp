// Convolutions that skip zero inputs. After ReLU about four in five are zero, and nearly all of a one-hot.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/operands.hpp"

namespace sixma::cpu {

// Both arrays hold conv1d_scratch_size values and are aligned for any vector.
struct ConvScratch {
  float* floats = nullptr;
  std::int32_t* integers = nullptr;
};

std::size_t conv1d_scratch_size(const Conv1dShape& shape);

// x: [count][length][in], y: [count][length][out], weights: [tap][in][out]. Tap 0 reads `left` positions
// back.
void conv1d(const Conv1dShape& shape, int left, int count, const float* x, const float* weights,
            const float* bias, float* y, ConvScratch scratch);

// Overwrites dweights and dbias with their sums over the samples.
void conv1d_weight_gradient(const Conv1dShape& shape, int count, const float* x, const float* dy,
                            float* dweights, float* dbias, ConvScratch scratch);

}  // namespace sixma::cpu
