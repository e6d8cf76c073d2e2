#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "engine/cuda/conv1d_graph.hpp"
#include "engine/cuda/cudnn_plan.hpp"
#include "engine/cuda/linear_ops.hpp"
#include "engine/device_array.hpp"
#include "kernels/cuda/linear.hpp"

namespace sixma::gpu {
namespace {

class Conv1d final : public LinearOp {
 public:
  Conv1d(Device& device, const Conv1dShape& shape, ElementType type, Passes passes)
      : device_(device),
        shape_(shape),
        type_(type),
        filter_(device, filter_size(shape), type),
        bias_(device, shape.out, type),
        filter_gradient_(device, passes == Passes::kForward ? 0 : filter_size(shape), type),
        bias_scratch_(device, passes == Passes::kForward ? 0 : kColumnSumParts * shape.out) {}

  void load(const float* weights, const float* bias) override {
    queue_pack_filter(device_.stream(), shape_, weights, bias, filter_.view(), bias_.view());
  }

  // Not every GPU has a fused engine for every shape.
  void forward(int count, const void* x, void* y) override {
    if (count == 0) return;
    if (const auto& fused = plan_if_any(ConvPass::kFusedForward, count))
      return fused->execute({x, filter_.data(), y, bias_.data()});
    plan(ConvPass::kBareForward, count).execute({x, filter_.data(), y});
    queue_add_bias(device_.stream(), rows(count), shape_.out, bias_.data(), shape_.relu, {y, type_});
  }

  void backward_data(int count, const void* dy, void* dx) override {
    plan(ConvPass::kBackwardData, count).execute({dx, filter_.data(), dy});
  }

  // cuDNN sums in fp32 and rounds the result to the activations' type. Its engines that write fp32 from
  // 16-bit inputs are several times slower, and missing for some channel counts.
  void backward_weights(int count, const void* x, const void* dy, float* dweights, float* dbias) override {
    plan(ConvPass::kBackwardFilter, count).execute({x, filter_gradient_.data(), dy});
    queue_unpack_filter(device_.stream(), shape_, filter_gradient_.view(), dweights);
    queue_column_sums(device_.stream(), rows(count), shape_.out, dy, type_, bias_scratch_.data(), dbias);
  }

 private:
  std::size_t rows(int count) const { return static_cast<std::size_t>(count) * shape_.length; }

  const std::optional<CudnnPlan>& plan_if_any(ConvPass pass, int count) {
    const std::pair key(pass, count);
    if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
    std::optional<CudnnPlan> found;
    if (auto compiled = find_plan(conv1d_graph(pass, shape_, type_, count), type_, describe(device_)))
      found.emplace(device_, std::move(*compiled));
    return plans_.emplace(key, std::move(found)).first->second;
  }

  const CudnnPlan& plan(ConvPass pass, int count) {
    if (const auto& found = plan_if_any(pass, count)) return *found;
    throw std::runtime_error("cuDNN has no repeatable engine on this GPU for a convolution from " +
                             std::to_string(shape_.in_pitch) + " to " + std::to_string(shape_.out) +
                             " channels over " + std::to_string(count) +
                             " windows; try another --precision, or --device cpu");
  }

  Device& device_;
  Conv1dShape shape_;
  ElementType type_;
  DeviceTensor filter_;
  DeviceTensor bias_;
  DeviceTensor filter_gradient_;
  DeviceArray<float> bias_scratch_;
  std::map<std::pair<ConvPass, int>, std::optional<CudnnPlan>> plans_;
};

}  // namespace

std::unique_ptr<LinearOp> make_conv1d(Device& device, const Conv1dShape& shape, ElementType type,
                                      Passes passes) {
  return std::make_unique<Conv1d>(device, shape, type, passes);
}

}  // namespace sixma::gpu
