// The BiLSTM and attention. engine/backend.hpp has the contracts.
#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace sixma::cpu {

std::unique_ptr<BiLstmOp> plan_bilstm(Backend& backend, const BiLstmShape& shape, int capacity,
                                      Passes passes);

void attend(Backend& backend, const AttentionOperands& operands, const float* query);
void attend_backward(const AttentionOperands& operands, const AttentionGradients& gradients);

}  // namespace sixma::cpu
