#pragma once

#include <memory>

#include "engine/device_array.hpp"
#include "engine/network.hpp"

namespace sixma {

// A BiLSTM over a window's bases, and a query's attention to its states.
class AttendedBiLstm {
 public:
  // `offset` is where the BiLSTM's parameters start in the flat buffer.
  AttendedBiLstm(const LayerSetup& setup, const BiLstmShape& shape, std::size_t offset)
      : backend_(setup.backend),
        shape_(shape),
        offset_(offset),
        lstm_(backend_.plan_bilstm(shape, setup.type, setup.capacity, setup.passes)),
        states_(backend_, state_count(setup), setup.type),
        dstates_(backend_, setup.passes == Passes::kForward ? 0 : state_count(setup), setup.type),
        weights_(backend_, setup.capacity, shape.length),
        summary_(backend_, setup.capacity, 2 * width()) {}

  int width() const { return 2 * shape_.hidden; }
  // Of the last pass: [sample][position].
  const float* weights() const { return weights_.data(); }

  void load(const float* parameters) { lstm_->load(parameters + offset_); }

  // From [sample][width] to the summary, [sample][2 * width].
  const float* forward(const Batch& batch, const float* query) {
    lstm_->forward(batch, states_.data());
    backend_.attend(operands(batch.count), query);
    return summary_.data();
  }

  // Overwrites `dquery` and this layer's part of `gradients`.
  void backward(int count, const float* dsummary, float* dquery, float* gradients) {
    backend_.attend_backward(operands(count), {dsummary, dquery, dstates_.view()});
    lstm_->backward(dstates_.data(), gradients + offset_);
  }

 private:
  std::size_t state_count(const LayerSetup& setup) const {
    return static_cast<std::size_t>(setup.capacity) * shape_.length * width();
  }
  AttentionOperands operands(int count) const {
    return {count, shape_.length, width(), states_.view(), weights_.data(), summary_.data()};
  }

  Backend& backend_;
  BiLstmShape shape_;
  std::size_t offset_;
  std::unique_ptr<BiLstmOp> lstm_;
  DeviceTensor states_;
  DeviceTensor dstates_;
  DeviceMatrix weights_;
  DeviceMatrix summary_;
};

}  // namespace sixma
