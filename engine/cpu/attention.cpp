// One sample at a time, so that its states stay in the cache.
#include <algorithm>
#include <cmath>

#include "engine/cpu/sequence_ops.hpp"
#include "kernels/cpu/pointwise.hpp"

namespace sixma::cpu {
namespace {

float* state(const AttentionOperands& operands, Tensor states, int position, int sample) {
  return static_cast<float*>(states.data) + operands.state_at(position, sample);
}

Matrix as_row(float* values, int size) { return {values, 1, size, size}; }

}  // namespace

void attend(Backend& backend, const AttentionOperands& operands, const float* query) {
  const auto [count, length, width, states, all_weights, summary] = operands;
  for (int sample = 0; sample < count; ++sample, query += width) {
    float* weights = all_weights + sample * length;
    float* squashed = summary + 2 * sample * width;
    float* context = squashed + width;
    for (int unit = 0; unit < width; ++unit) squashed[unit] = std::tanh(query[unit]);
    for (int p = 0; p < length; ++p)
      weights[p] = operands.scale() * dot(width, state(operands, states, p, sample), squashed);
    backend.softmax(as_row(weights, length), as_row(weights, length));
    std::fill_n(context, width, 0.0F);
    for (int p = 0; p < length; ++p)
      add_scaled(width, weights[p], state(operands, states, p, sample), context);
  }
}

void attend_backward(const AttentionOperands& operands, const AttentionGradients& gradients) {
  const auto [count, length, width, states, weights, summary] = operands;
  for (int sample = 0; sample < count; ++sample) {
    const float* squashed = summary + 2 * sample * width;
    const float* dcontext = gradients.summary + (2 * sample + 1) * width;
    float* dquery = gradients.query + sample * width;
    std::copy_n(dcontext - width, width, dquery);
    // The softmax's backward pass needs the weighted mean of the weights' gradients, which is this.
    const float mean = dot(width, squashed + width, dcontext);
    for (int p = 0; p < length; ++p) {
      const float* values = state(operands, states, p, sample);
      float* dvalues = state(operands, gradients.states, p, sample);
      const float weight = weights[sample * length + p];
      const float dproduct = operands.scale() * weight * (dot(width, values, dcontext) - mean);
      scale_into(width, weight, dcontext, dvalues);
      add_scaled(width, dproduct, squashed, dvalues);
      add_scaled(width, dproduct, values, dquery);
    }
    for (int unit = 0; unit < width; ++unit) dquery[unit] *= 1 - squashed[unit] * squashed[unit];
  }
}

}  // namespace sixma::cpu
