#include "model/cnn/cnn_network.hpp"

namespace sixma {

Branches::Branches(const LayerSetup& setup, const std::vector<BranchLayout>& layouts)
    : backend_(setup.backend),
      between_(setup, layouts),
      logits_(backend_, setup.capacity, 1),
      confidences_(backend_, setup.capacity, static_cast<int>(layouts.size())) {
  for (const BranchLayout& layout : layouts)
    branches_.emplace_back(setup, layout, static_cast<int>(branches_.size()));
}

void Branches::load(const float* parameters) {
  for (Branch& branch : branches_) branch.load(parameters);
}

Matrix Branches::forward(const Batch& batch) {
  const Matrix confidences = confidences_.top(batch.count);
  for (int b = 0; b < confidences.columns; ++b) {
    branches_[b].forward(batch, logits_.data());
    backend_.sigmoid(logits_.top(batch.count), confidences.column_range(b, 1));
  }
  return confidences;
}

// Last branch first: its activations are still in the cache.
void Branches::backward(Matrix dconfidences, float* gradients) {
  const int count = dconfidences.rows;
  for (int b = dconfidences.columns - 1; b >= 0; --b) {
    backend_.sigmoid_backward(confidences_.top(count).column_range(b, 1), dconfidences.column_range(b, 1),
                              logits_.top(count));
    branches_[b].backward(count, logits_.data(), between_, gradients);
  }
}

CnnNetwork::CnnNetwork(const LayerSetup& setup, const CnnLayout& layout)
    : features_(setup, layout.branches),
      coordinator_(setup, DenseShape{static_cast<int>(layout.branches.size()), 1}, ElementType::kFloat32,
                   layout.coordinator),
      dconfidences_(setup.backend, setup.capacity, static_cast<int>(layout.branches.size())) {}

void CnnNetwork::load(const float* parameters) {
  features_.load(parameters);
  coordinator_.load(parameters);
}

void CnnNetwork::forward(const Batch& batch, float* logits) {
  coordinator_.forward(batch.count, features_.forward(batch).data, logits);
}

void CnnNetwork::backward(int count, const float* dlogits, float* gradients) {
  coordinator_.backward(count, dlogits, dconfidences_.data(), gradients);
  features_.backward(dconfidences_.top(count), gradients);
}

}  // namespace sixma
