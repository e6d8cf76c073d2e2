#pragma once

#include <vector>

#include "engine/layers/attention.hpp"
#include "model/cnn/cnn_network.hpp"

namespace sixma {

struct AttentionLayout {
  std::vector<BranchLayout> branches;
  LinearOffsets query;
  BiLstmShape lstm;
  std::size_t lstm_offset = 0;
  LinearOffsets output;
};

// The CNN's confidences, through a dense layer, query a BiLSTM. One unit reads the query and the answer.
class AttentionNetwork final : public Network {
 public:
  AttentionNetwork(const LayerSetup& setup, const AttentionLayout& layout);

  void load(const float* parameters) override;
  void forward(const Batch& batch, float* logits) override;
  void backward(int count, const float* dlogits, float* gradients) override;

  // Of the last forward pass: [sample][branch] and [sample][position].
  const float* confidences() const { return confidences_; }
  const float* attention() const { return reader_.weights(); }

 private:
  Branches features_;
  AttendedBiLstm reader_;
  Linear query_;
  Linear output_;
  const float* confidences_ = nullptr;
  DeviceMatrix queries_;  // In the backward pass, their gradients.
  DeviceMatrix dsummary_;
  DeviceMatrix dconfidences_;
};

}  // namespace sixma
