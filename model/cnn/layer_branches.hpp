#pragma once

#include <vector>

#include "model/cnn/branch.hpp"

namespace sixma {

// Scores branches layer by layer. It always runs whole batches, so that a GPU uses one plan and a score
// cannot depend on the job's size: windows and logits need room up to the next multiple of scoring_batch.
class LayerBranches final : public BranchScorer {
 public:
  // Builds a branch when it is first asked for. `layout` and `parameters` must outlive it.
  LayerBranches(Backend& backend, ElementType type, const CnnLayout& layout, const float* parameters)
      : setup_{backend, type, backend.traits().scoring_batch},
        layout_(layout),
        parameters_(parameters),
        branches_(layout.branches.size()) {}

  void logits(int branch, WindowSpan windows, Matrix logits) override {
    std::unique_ptr<Branch>& layers = branches_[branch];
    if (!layers) {
      layers = std::make_unique<Branch>(setup_, layout_.branches[branch], branch);
      layers->load(parameters_);
    }
    for (std::size_t first = 0; first < windows.count; first += setup_.capacity) {
      layers->forward({windows.slice(first, setup_.capacity), setup_.capacity}, logits.data + first);
    }
  }

 private:
  LayerSetup setup_;
  const CnnLayout& layout_;
  const float* parameters_;
  std::vector<std::unique_ptr<Branch>> branches_;
};

}  // namespace sixma
