#pragma once

#include <vector>

#include "model/cnn/branch.hpp"

namespace sixma {

// All that precedes the coordinator, the paper's "feature learner": windows to a confidence for each branch.
class Branches {
 public:
  Branches(const LayerSetup& setup, const std::vector<BranchLayout>& layouts);

  void load(const float* parameters);
  // [sample][branch]
  Matrix forward(const Batch& batch);
  void backward(Matrix dconfidences, float* gradients);

 private:
  Backend& backend_;
  std::vector<Branch> branches_;
  BranchGradients between_;
  DeviceMatrix logits_;  // Of one branch at a time; in the backward pass, their gradients.
  DeviceMatrix confidences_;
};

class CnnNetwork final : public Network {
 public:
  CnnNetwork(const LayerSetup& setup, const CnnLayout& layout);

  void load(const float* parameters) override;
  void forward(const Batch& batch, float* logits) override;
  void backward(int count, const float* dlogits, float* gradients) override;

 private:
  Branches features_;
  Linear coordinator_;
  DeviceMatrix dconfidences_;
};

}  // namespace sixma
