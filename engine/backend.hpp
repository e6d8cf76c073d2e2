// The seam between layers and devices. Every pointer is device memory unless it is called `host`.
// Work may be queued: only `download` and `synchronize` wait for it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/fused_cnn.hpp"
#include "engine/ranks.hpp"
#include "engine/table_ops.hpp"
#include "kernels/coordinator.hpp"
#include "kernels/operands.hpp"
#include "kernels/sequence_operands.hpp"

namespace sixma {

// Named facts for people to read, in order.
using Facts = std::vector<std::pair<std::string, std::string>>;

using DeviceMemory = std::unique_ptr<void, void (*)(void*)>;

// How a device likes its work cut up and stored.
struct DeviceTraits {
  bool is_gpu = false;
  int scoring_batch = 0;     // Windows in one scoring pass.
  int training_part = 0;     // The least samples in a part of a batch; 0 keeps batches whole.
  int channel_multiple = 1;  // Encoded inputs are padded to this.
  ElementType mixed_training = ElementType::kFloat32;
  ElementType mixed_scoring = ElementType::kFloat32;
};

// A convolution or dense product planned for one shape, element type and largest count. It keeps its own
// copy of the weights in the device's best layout, and serves one thread. Every output is overwritten.
class LinearOp {
 public:
  virtual ~LinearOp() = default;
  virtual void load(const float* weights, const float* bias) = 0;
  virtual void forward(int count, const void* x, void* y) = 0;
  // `dy` is the gradient before any ReLU.
  virtual void backward_data(int count, const void* dy, void* dx) = 0;
  virtual void backward_weights(int count, const void* x, const void* dy, float* dweights, float* dbias) = 0;
};

// A BiLSTM planned for one shape, element type and largest count, on the same terms as a LinearOp.
class BiLstmOp {
 public:
  virtual ~BiLstmOp() = default;
  virtual void load(const float* parameters) = 0;
  // `states` must stay as they are until the backward pass.
  virtual void forward(const Batch& batch, void* states) = 0;
  // Once after each forward pass.
  virtual void backward(const void* dstates, float* gradients) = 0;
};

enum class Passes { kForward, kForwardAndBackward };

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  virtual Facts libraries() const = 0;
  virtual DeviceTraits traits() const = 0;

  // Zeroed, and aligned for any vector.
  virtual DeviceMemory allocate(std::size_t bytes) = 0;
  virtual std::size_t free_bytes() const = 0;
  // `host` may be reused as soon as this returns.
  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
  virtual void synchronize() = 0;
  // See phase.hpp.
  virtual void begin_phase(const char* /*name*/) {}
  virtual void end_phase() {}

  // Runs task(item, worker) for each item, with worker < workers(). A GPU has one worker, and so has a call
  // made from inside a task.
  virtual int workers() const = 0;
  virtual void for_each(std::size_t items, const std::function<void(std::size_t, int)>& task) = 0;
  // A callable that does what `work` does, on a GPU by replaying a CUDA graph. `work` must queue the same
  // operations each time, and no upload or download.
  virtual std::function<void()> record(std::function<void()> work) = 0;

  // x, y and their gradients have `type`.
  virtual std::unique_ptr<LinearOp> plan_conv1d(const Conv1dShape& shape, ElementType type, int capacity,
                                                Passes passes) = 0;
  // x and dx have `type`; y and dy are fp32.
  virtual std::unique_ptr<LinearOp> plan_dense(const DenseShape& shape, ElementType type, int capacity,
                                               Passes passes) = 0;
  // The states and their gradients have `type`.
  virtual std::unique_ptr<BiLstmOp> plan_bilstm(const BiLstmShape& shape, ElementType type, int capacity,
                                                Passes passes) = 0;

  // Writes [sample][position][pitch], leaving the channels past shape.channels zero.
  virtual void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch,
                      Tensor out) = 0;
  // In place; kept units are scaled up.
  virtual void dropout(const Batch& batch, const DropoutShape& shape, Tensor y) = 0;
  // dy = y > 0 ? dy * scale : 0. A stored y is positive just where ReLU and dropout both passed it, so this
  // is the backward pass of both, and no mask is kept.
  virtual void relu_backward(std::size_t count, float scale, Tensor y, Tensor dy) = 0;

  // Outputs may alias inputs. Softmax is over each row.
  virtual void sigmoid(Matrix x, Matrix y) = 0;
  virtual void sigmoid_backward(Matrix y, Matrix dy, Matrix dx) = 0;
  virtual void softmax(Matrix x, Matrix y) = 0;
  virtual void softmax_backward(Matrix y, Matrix dy, Matrix dx) = 0;

  // `query` is [sample][width]. The backward pass takes the operands as the forward pass left them.
  virtual void attend(const AttentionOperands& operands, const float* query) = 0;
  virtual void attend_backward(const AttentionOperands& operands, const AttentionGradients& gradients) = 0;

  // Adds each sample's loss to losses[sample], and writes the gradient of scale * loss.
  virtual void cross_entropy(const Batch& batch, const float* logits, float scale, float* losses,
                             float* dlogits) = 0;
  virtual void adam(const AdamOperands& operands) = 0;
  virtual std::unique_ptr<AllReduce> plan_all_reduce(Ranks& ranks) {
    return std::make_unique<AllReduce>(ranks);
  }

  // `branches` is [branch][window]. Turns its logits into confidences, and writes each window's score.
  virtual void coordinate(const Coordinator& coordinator, Matrix branches, float* scores) = 0;

  virtual TableOps& table_ops() = 0;

  // Null where the device has no fused code for this network.
  virtual std::unique_ptr<Trainer> fused_trainer(const CnnLayout& /*layout*/, const TrainerSetup& /*setup*/) {
    return nullptr;
  }
  virtual std::unique_ptr<BranchScorer> fused_branches(const CnnLayout& /*layout*/,
                                                       std::span<const float> /*host_parameters*/) {
    return nullptr;
  }
};

// The CUDA plug-in's exports. The entry returns an owning pointer, or null with the reason; `interface`
// guards against a plug-in from another build.
inline constexpr const char* kCudaEntryName = "sixma_open_cuda";
inline constexpr const char* kCudaCountName = "sixma_count_gpus";
inline constexpr int kBackendInterface = 2;
using CudaEntry = Backend* (*)(int interface, int ordinal, std::string* reason);

}  // namespace sixma
