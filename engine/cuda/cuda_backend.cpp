#include "engine/cuda/cuda_backend.hpp"

#include <nvtx3/nvToolsExt.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "engine/cuda/bilstm.hpp"
#include "engine/cuda/device.hpp"
#include "engine/cuda/fused_cnn.hpp"
#include "engine/cuda/linear_ops.hpp"
#include "engine/cuda/nccl_all_reduce.hpp"
#include "engine/cuda/recording.hpp"
#include "engine/cuda/table_ops.hpp"
#include "engine/device_array.hpp"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/layers.hpp"
#include "kernels/cuda/sequence.hpp"

namespace sixma::gpu {
namespace {

constexpr int kOldestCapability = 75;
constexpr int kFirstWithBfloat16 = 80;

std::string dotted(std::size_t major, std::size_t minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}
std::string cuda_version(int version) { return dotted(version / 1000, version % 1000 / 10); }

template <class Status>
std::string library_version(Status (*get)(libraryPropertyType, int*)) {
  std::string text;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(get(part, &number), "tell its version");
    text += (text.empty() ? "" : ".") + std::to_string(number);
  }
  return text;
}

// The newest CUDA that the driver supports, or 0 with no driver.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

class CudaBackend final : public Device {
 public:
  explicit CudaBackend(int ordinal) : Device(ordinal), table_ops_(make_table_ops(*this)) {}

  Facts libraries() const override {
    return {{"compute capability", dotted(properties().major, properties().minor)},
            {"CUDA driver", cuda_version(driver_version())},
            {"CUDA runtime", cuda_version(CUDART_VERSION)},
            {"cuDNN", library_version(cudnnGetProperty)},
            {"cuBLAS", library_version(cublasGetProperty)}};
  }

  // Without bf16, training stays in fp32: gradients of a mean loss underflow in fp16.
  DeviceTraits traits() const override {
    const bool roomy = properties().totalGlobalMem >= std::size_t{32} << 30;
    return {.is_gpu = true,
            .scoring_batch = roomy ? 16384 : 4096,
            .channel_multiple = 8,
            .mixed_training = has_bfloat16() ? ElementType::kBfloat16 : ElementType::kFloat32,
            .mixed_scoring = ElementType::kFloat16};
  }

  void begin_phase(const char* name) override { nvtxRangePushA(name); }
  void end_phase() override { nvtxRangePop(); }

  int workers() const override { return 1; }
  void for_each(std::size_t items, const std::function<void(std::size_t, int)>& task) override {
    for (std::size_t item = 0; item < items; ++item) task(item, 0);
  }
  std::function<void()> record(std::function<void()> work) override {
    return record_graph(*this, std::move(work));
  }

  std::unique_ptr<LinearOp> plan_conv1d(const Conv1dShape& shape, ElementType type, int /*capacity*/,
                                        Passes passes) override {
    return make_conv1d(*this, shape, supported(type), passes);
  }
  std::unique_ptr<LinearOp> plan_dense(const DenseShape& shape, ElementType type, int capacity,
                                       Passes passes) override {
    return make_dense(*this, shape, supported(type), capacity, passes);
  }
  std::unique_ptr<BiLstmOp> plan_bilstm(const BiLstmShape& shape, ElementType type, int capacity,
                                        Passes passes) override {
    return make_bilstm(*this, shape, supported(type), capacity, passes);
  }

  void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch,
              Tensor out) override {
    queue_encode(stream(), batch, shape, table, pitch, out);
  }
  void dropout(const Batch& batch, const DropoutShape& shape, Tensor y) override {
    queue_dropout(stream(), batch, shape, y);
  }
  void relu_backward(std::size_t count, float scale, Tensor y, Tensor dy) override {
    queue_relu_backward(stream(), count, scale, y, dy);
  }

  void sigmoid(Matrix x, Matrix y) override { queue_sigmoid(stream(), x, y); }
  void sigmoid_backward(Matrix y, Matrix dy, Matrix dx) override {
    queue_sigmoid_backward(stream(), y, dy, dx);
  }
  void softmax(Matrix x, Matrix y) override { queue_softmax(stream(), x, y); }
  void softmax_backward(Matrix y, Matrix dy, Matrix dx) override {
    queue_softmax_backward(stream(), y, dy, dx);
  }

  void attend(const AttentionOperands& operands, const float* query) override {
    queue_attend(stream(), operands, query);
  }
  void attend_backward(const AttentionOperands& operands, const AttentionGradients& gradients) override {
    queue_attend_backward(stream(), operands, gradients);
  }

  void cross_entropy(const Batch& batch, const float* logits, float scale, float* losses,
                     float* dlogits) override {
    queue_cross_entropy(stream(), batch, logits, scale, losses, dlogits);
  }
  void adam(const AdamOperands& operands) override { queue_adam(stream(), operands); }
  std::unique_ptr<AllReduce> plan_all_reduce(Ranks& ranks) override {
    return make_nccl_all_reduce(*this, ranks);
  }

  void coordinate(const Coordinator& coordinator, Matrix branches, float* scores) override {
    queue_coordinate(stream(), coordinator, branches, scores);
  }

  TableOps& table_ops() override { return *table_ops_; }

  std::unique_ptr<Trainer> fused_trainer(const CnnLayout& layout, const TrainerSetup& setup) override {
    return make_fused_trainer(*this, layout, setup);
  }
  std::unique_ptr<BranchScorer> fused_branches(const CnnLayout& layout,
                                               std::span<const float> host_parameters) override {
    return make_fused_branches(*this, layout, host_parameters);
  }

 private:
  bool has_bfloat16() const { return compute_capability() >= kFirstWithBfloat16; }

  ElementType supported(ElementType type) const {
    if (type == ElementType::kBfloat16 && !has_bfloat16())
      throw std::runtime_error(name() + " has no bf16 arithmetic");
    return type;
  }

  std::unique_ptr<TableOps> table_ops_;
};

int count_gpus() {
  const int driver = driver_version();
  if (driver == 0) throw std::runtime_error("no NVIDIA driver is installed on this machine");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw std::runtime_error("the NVIDIA driver supports CUDA " + cuda_version(driver) +
                             ", and this build needs one for CUDA " + dotted(CUDART_VERSION / 1000, 0));
  }
  if (status == cudaErrorNoDevice) {
    throw std::runtime_error(
        "no GPU is visible to this process; ask the scheduler for one, or check "
        "CUDA_VISIBLE_DEVICES");
  }
  check(status, "count the GPUs");
  return count;
}

}  // namespace

std::unique_ptr<Backend> open_backend(int ordinal) {
  const int count = count_gpus();
  if (ordinal < 0 || ordinal >= count) {
    throw std::runtime_error("there is no GPU " + std::to_string(ordinal) + ": this process sees " +
                             std::to_string(count) + ", numbered from 0");
  }
  auto backend = std::make_unique<CudaBackend>(ordinal);
  if (backend->compute_capability() < kOldestCapability)
    throw std::runtime_error(backend->name() + " is too old: compute capability 7.5 or later is needed");
  // An upload this small is a kernel, so a build with no code for this GPU fails here and not mid-job.
  DeviceArray<int>(*backend, std::span<const int>(&ordinal, 1)).download();
  return backend;
}

}  // namespace sixma::gpu
