// Kernels that make one pass over their operands. engine/backend.hpp has the contracts.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/operands.hpp"

namespace sixma::cpu {

void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch, float* out);
void dropout(const Batch& batch, const DropoutShape& shape, float* y);
void relu_backward(std::size_t count, float scale, const float* y, float* dy);

float dot(int size, const float* a, const float* b);
// y may be x.
void sigmoid_into(int size, const float* x, float* y);
// y = scale * x, and y += scale * x.
void scale_into(int size, float scale, const float* x, float* y);
void add_scaled(int size, float scale, const float* x, float* y);
// y = max(0, the sum of the rows, in order).
void relu_of_sum(int size, std::span<const float* const> rows, float* y);

inline constexpr std::size_t kAdamBlock = 2048;
// Updates up to kAdamBlock parameters, from `first` on.
void adam(const AdamOperands& operands, std::size_t first);

}  // namespace sixma::cpu
