// What a back end must know of the branched CNN to run it as fused kernels instead of layers.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/trainer.hpp"
#include "kernels/operands.hpp"

namespace sixma {

// Where a layer's values start in the flat parameter buffer.
struct LinearOffsets {
  std::size_t weights = 0;
  std::size_t bias = 0;
};

struct BranchLayout {
  EncodingShape encoding;
  std::vector<float> table;          // [4^kmer][channels]
  std::array<Conv1dShape, 3> convs;  // Each with ReLU, then dropout as layer 3 * branch + index.
  std::array<LinearOffsets, 3> conv_offsets;
  LinearOffsets dense;  // [position][channel] to one logit, whose sigmoid is the branch's confidence.
};

struct CnnLayout {
  int window_length = 0;
  std::vector<BranchLayout> branches;
  LinearOffsets coordinator;  // The confidences to the output's logit.
  std::size_t parameter_count = 0;
};

// Scores any one branch with fixed weights, by fused kernels or by layers.
class BranchScorer {
 public:
  virtual ~BranchScorer() = default;
  // `logits` is one column with a row for each window.
  virtual void logits(int branch, WindowSpan windows, Matrix logits) = 0;
};

}  // namespace sixma
