#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace sixma::cpu {

std::unique_ptr<LinearOp> plan_conv1d(Backend& backend, const Conv1dShape& shape, Passes passes);
std::unique_ptr<LinearOp> plan_dense(Backend& backend, const DenseShape& shape, Passes passes);

}  // namespace sixma::cpu
