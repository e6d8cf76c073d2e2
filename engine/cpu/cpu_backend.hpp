// Each operation runs on the calling thread; threads share a job through for_each.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/chunks.hpp"
#include "engine/cpu/linear_ops.hpp"
#include "engine/cpu/memory.hpp"
#include "engine/cpu/sequence_ops.hpp"
#include "engine/cpu/table_ops.hpp"
#include "kernels/cpu/pointwise.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/scalar_math.hpp"

namespace sixma {

class CpuBackend : public Backend {
 public:
  std::string name() const override { return fmt::format("CPU ({})", cpu::simd_name()); }
  Facts libraries() const override { return {}; }
  // Small passes keep a branch's activations in the cache.
  DeviceTraits traits() const override { return {.scoring_batch = 4, .training_part = 16}; }

  DeviceMemory allocate(std::size_t bytes) override { return cpu::allocate(bytes); }
  std::size_t free_bytes() const override { return cpu::free_bytes(); }
  void upload(void* to, const void* host, std::size_t bytes) override {
    std::copy_n(static_cast<const char*>(host), bytes, static_cast<char*>(to));
  }
  void download(void* host, const void* from, std::size_t bytes) override { upload(host, from, bytes); }
  void synchronize() override {}

  int workers() const override { return thread_count(); }
  void for_each(std::size_t items, const std::function<void(std::size_t, int)>& task) override {
    parallel_for(items, task);
  }
  std::function<void()> record(std::function<void()> work) override { return work; }

  std::unique_ptr<LinearOp> plan_conv1d(const Conv1dShape& shape, ElementType, int, Passes passes) override {
    return cpu::plan_conv1d(*this, shape, passes);
  }
  std::unique_ptr<LinearOp> plan_dense(const DenseShape& shape, ElementType, int, Passes passes) override {
    return cpu::plan_dense(*this, shape, passes);
  }
  std::unique_ptr<BiLstmOp> plan_bilstm(const BiLstmShape& shape, ElementType, int capacity,
                                        Passes passes) override {
    return cpu::plan_bilstm(*this, shape, capacity, passes);
  }

  void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch,
              Tensor out) override {
    cpu::encode(batch, shape, table, pitch, floats(out));
  }
  void dropout(const Batch& batch, const DropoutShape& shape, Tensor y) override {
    cpu::dropout(batch, shape, floats(y));
  }
  void relu_backward(std::size_t count, float scale, Tensor y, Tensor dy) override {
    cpu::relu_backward(count, scale, floats(y), floats(dy));
  }

  void sigmoid(Matrix x, Matrix y) override {
    for (int r = 0; r < x.rows; ++r) cpu::sigmoid_into(x.columns, &x.at(r, 0), &y.at(r, 0));
  }

  void sigmoid_backward(Matrix y, Matrix dy, Matrix dx) override {
    for (int r = 0; r < y.rows; ++r) {
      for (int c = 0; c < y.columns; ++c) dx.at(r, c) = dy.at(r, c) * sigmoid_slope(y.at(r, c));
    }
  }

  void softmax(Matrix x, Matrix y) override {
    for (int r = 0; r < x.rows; ++r) {
      const float largest = *std::max_element(&x.at(r, 0), &x.at(r, 0) + x.columns);
      float sum = 0;
      for (int c = 0; c < x.columns; ++c) sum += y.at(r, c) = std::exp(x.at(r, c) - largest);
      for (int c = 0; c < x.columns; ++c) y.at(r, c) /= sum;
    }
  }

  void softmax_backward(Matrix y, Matrix dy, Matrix dx) override {
    for (int r = 0; r < y.rows; ++r) {
      const float mean = cpu::dot(y.columns, &y.at(r, 0), &dy.at(r, 0));
      for (int c = 0; c < y.columns; ++c) dx.at(r, c) = y.at(r, c) * (dy.at(r, c) - mean);
    }
  }

  void attend(const AttentionOperands& operands, const float* query) override {
    cpu::attend(*this, operands, query);
  }
  void attend_backward(const AttentionOperands& operands, const AttentionGradients& gradients) override {
    cpu::attend_backward(operands, gradients);
  }

  void cross_entropy(const Batch& batch, const float* logits, float scale, float* losses,
                     float* dlogits) override {
    for (int i = 0; i < batch.count; ++i) {
      const float label = batch.labels[batch.row(i)];
      losses[i] += sixma::cross_entropy(logits[i], label);
      dlogits[i] = scale * (sixma::sigmoid(logits[i]) - label);
    }
  }

  void adam(const AdamOperands& operands) override {
    parallel_chunks(operands.count, cpu::kAdamBlock,
                    [&](std::size_t first, std::size_t) { cpu::adam(operands, first); });
  }

  TableOps& table_ops() override { return cpu::table_ops(); }

  void coordinate(const Coordinator& coordinator, Matrix branches, float* scores) override {
    for (int window = 0; window < branches.columns; ++window)
      scores[window] = coordinator.coordinate(branches, window);
  }

 private:
  static float* floats(Tensor tensor) { return static_cast<float*>(tensor.data); }
};

}  // namespace sixma
