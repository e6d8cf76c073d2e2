// The shapes and views of the BiLSTM and attention kernels. Their states are position-major:
// [position][sample][unit].
#pragma once

#include <cmath>

#include "kernels/operands.hpp"

namespace sixma {

// An LSTM in each direction over a window's bases. A state is the forward units, then the reverse ones.
// Parameters are [direction][row][gate][unit], with gates in the order input, forget, cell, output. The rows
// are one for each base (the input is one-hot), one for each unit of the state before, and the bias.
struct BiLstmShape {
  static constexpr int kBases = 4;
  static constexpr int kGates = 4;

  int length = 0;
  int hidden = 0;  // In each direction; a multiple of 64.

  SIXMA_HOST_DEVICE int gate_units() const { return kGates * hidden; }
  SIXMA_HOST_DEVICE int bias_row() const { return kBases + hidden; }
  SIXMA_HOST_DEVICE int direction_size() const { return (bias_row() + 1) * gate_units(); }
  SIXMA_HOST_DEVICE int parameter_count() const { return 2 * direction_size(); }
};

// With C = tanh(query) and O a sample's states, weights S = softmax(O C / sqrt(width)), and the summary is
// C followed by S^T O.
struct AttentionOperands {
  int count = 0;
  int length = 0;
  int width = 0;
  Tensor states;
  float* weights = nullptr;  // [sample][position]
  float* summary = nullptr;  // [sample][2 * width]

  SIXMA_HOST_DEVICE float scale() const { return 1.0F / sqrtf(static_cast<float>(width)); }
  SIXMA_HOST_DEVICE std::size_t state_at(int position, int sample) const {
    return (static_cast<std::size_t>(position) * count + sample) * width;
  }
};

struct AttentionGradients {
  const float* summary = nullptr;
  float* query = nullptr;  // This and `states` are overwritten.
  Tensor states;
};

}  // namespace sixma
