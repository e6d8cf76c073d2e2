// One direction of a BiLSTM, with the gates fused into the recurrent product.
#pragma once

#include <cstdint>

#include "kernels/sequence_operands.hpp"

namespace sixma::cpu {

// Matrices are stored as panels, [panel][row][kPanel]. A panel of gates has all four gates of kPanelUnits
// units, so that one tile of a product holds all that those units' cells need.
inline constexpr int kPanelUnits = 16;
inline constexpr int kPanel = BiLstmShape::kGates * kPanelUnits;

struct LstmPass {
  BiLstmShape shape;
  int count = 0;
  bool reverse = false;
  const std::uint8_t* bases = nullptr;  // [position][sample]
  const float* weights = nullptr;       // Panels of gates, with the bias added to the bases' rows.
  float* states = nullptr;              // This direction's first unit in the BiLSTM's states.
  float* cells = nullptr;               // [position][sample][unit]; without `gates`, only [sample][unit].
  float* gates = nullptr;  // Panels with rows [position][sample], for the backward pass; or null.
};

struct LstmGradients {
  const float* transposed =
      nullptr;                    // The recurrent weights: panels of units, with a row for each gate unit.
  const float* states = nullptr;  // Laid out as LstmPass::states.
  float* carried = nullptr;       // Scratch: [2][sample][unit].
  float* weights = nullptr;       // Added to; laid out as LstmPass::weights.
};

// A sample's states do not depend on its row or on the count.
void lstm_forward(const LstmPass& pass);
// Turns pass.gates into their gradients.
void lstm_backward(const LstmPass& pass, const LstmGradients& gradients);

}  // namespace sixma::cpu
