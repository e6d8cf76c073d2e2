#pragma once

#include <vector>

#include "model/cnn/cnn_model.hpp"

namespace sixma {

// The same function, cheaper to score. A k-mer's features times the first filters is one row for each k-mer,
// so every branch can read a one-hot: one non-zero a position, and the density if it has that.
struct FoldedCnn {
  explicit FoldedCnn(const CnnModel& model);

  CnnLayout layout;
  std::vector<float> parameters;  // The model's, then the new filters.
};

}  // namespace sixma
