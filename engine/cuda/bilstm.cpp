#include "engine/cuda/bilstm.hpp"

#include <map>
#include <vector>

#include "engine/cuda/cudnn_descriptor.hpp"
#include "engine/device_array.hpp"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/sequence.hpp"

namespace sixma::gpu {
namespace {

constexpr int kBases = BiLstmShape::kBases;
constexpr int kGates = BiLstmShape::kGates;

using TensorDescriptor = Owned<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor>;

template <class Owner>
Owner create(cudnnStatus_t (*make)(typename Owner::pointer*)) {
  typename Owner::pointer handle = nullptr;
  check(make(&handle), "create a descriptor");
  return Owner(handle);
}

std::size_t weight_space_bytes(Device& device, const RnnDescriptor& rnn) {
  std::size_t bytes = 0;
  check(cudnnGetRNNWeightSpaceSize(device.cudnn(), rnn.get(), &bytes), "size an LSTM's weights");
  return bytes;
}

// The first and last states and their gradients are always null, which means zero or unwanted. So are the
// lengths on the device, which equal lengths do not need.
class BiLstm final : public BiLstmOp {
 public:
  BiLstm(Device& device, const BiLstmShape& shape, ElementType type, int capacity, Passes passes)
      : device_(device),
        shape_(shape),
        type_(type),
        training_(passes == Passes::kForwardAndBackward),
        rnn_(describe_bilstm(shape, type)),
        weights_(device, weight_space_bytes(device, rnn_)),
        dweights_(device, training_ ? weights_.size() : 0),
        x_(device, static_cast<std::size_t>(capacity) * shape.length * kBases, type),
        dx_(device, training_ ? static_cast<std::size_t>(capacity) * shape.length * kBases : 0, type),
        places_(find_places()) {}

  void load(const float* parameters) override {
    queue_pack_lstm(device_.stream(), shape_, places_, parameters, {weights_.data(), type_});
  }

  void forward(const Batch& batch, void* states) override {
    if (!plans_.contains(batch.count)) plans_.emplace(batch.count, make_plan(batch.count));
    plan_ = &plans_.at(batch.count);
    states_ = states;
    const auto& [x, y, state, work_bytes, work, reserve_bytes, reserve] = *plan_;
    queue_one_hot_steps(device_.stream(), batch, x_.view());
    check(cudnnRNNForward(device_.cudnn(), rnn_.get(), mode(), nullptr, x.get(), x_.data(), y.get(), states,
                          state.get(), nullptr, nullptr, state.get(), nullptr, nullptr, weights_.size(),
                          weights_.data(), work_bytes, work.get(), reserve_bytes, reserve.get()),
          "run an LSTM");
  }

  // Nothing needs dx, but the weights' gradient is wrong without that call, and a null dx is a bad address.
  // cuDNN can only add to the weights' gradient.
  void backward(const void* dstates, float* gradients) override {
    const auto& [x, y, state, work_bytes, work, reserve_bytes, reserve] = *plan_;
    check(cudnnRNNBackwardData_v8(device_.cudnn(), rnn_.get(), nullptr, y.get(), states_, dstates, x.get(),
                                  dx_.data(), state.get(), nullptr, nullptr, nullptr, state.get(), nullptr,
                                  nullptr, nullptr, weights_.size(), weights_.data(), work_bytes, work.get(),
                                  reserve_bytes, reserve.get()),
          "run an LSTM backward");
    check(cudaMemsetAsync(dweights_.data(), 0, dweights_.size(), device_.stream()), "clear a gradient");
    check(cudnnRNNBackwardWeights_v8(device_.cudnn(), rnn_.get(), CUDNN_WGRAD_MODE_ADD, nullptr, x.get(),
                                     x_.data(), state.get(), nullptr, y.get(), states_, dweights_.size(),
                                     dweights_.data(), work_bytes, work.get(), reserve_bytes, reserve.get()),
          "find an LSTM's gradient");
    queue_unpack_lstm(device_.stream(), shape_, places_, {dweights_.data(), type_}, gradients);
  }

 private:
  // For one count of samples.
  struct Plan {
    RnnDataDescriptor x;
    RnnDataDescriptor y;
    TensorDescriptor state;
    std::size_t work_bytes = 0;
    std::shared_ptr<void> work{};
    std::size_t reserve_bytes = 0;
    std::shared_ptr<void> reserve{};  // From the forward pass to the backward pass, so it is not shared.
  };

  cudnnForwardMode_t mode() const { return training_ ? CUDNN_FWD_MODE_TRAINING : CUDNN_FWD_MODE_INFERENCE; }

  Plan make_plan(int count) {
    Plan plan{describe_steps(shape_.length, count, kBases, type_),
              describe_steps(shape_.length, count, 2 * shape_.hidden, type_),
              create<TensorDescriptor>(cudnnCreateTensorDescriptor)};
    const int sizes[] = {2, count, shape_.hidden};
    const int strides[] = {count * shape_.hidden, shape_.hidden, 1};
    check(cudnnSetTensorNdDescriptor(plan.state.get(), cudnn_type(type_), 3, sizes, strides),
          "describe an LSTM's state");
    check(cudnnGetRNNTempSpaceSizes(device_.cudnn(), rnn_.get(), mode(), plan.x.get(), &plan.work_bytes,
                                    &plan.reserve_bytes),
          "size an LSTM's scratch memory");
    plan.work = device_.workspace(plan.work_bytes);
    if (plan.reserve_bytes > 0) plan.reserve = device_.allocate(plan.reserve_bytes);
    return plan;
  }

  // cuDNN numbers the gates' input matrices 0 to 3, and their recurrent ones 4 to 7.
  LstmPlaces find_places() const {
    const auto matrix_shape = create<TensorDescriptor>(cudnnCreateTensorDescriptor);
    const auto bias_shape = create<TensorDescriptor>(cudnnCreateTensorDescriptor);
    const auto place = [&](void* address) {
      return static_cast<int>((static_cast<std::byte*>(address) - weights_.data()) / bytes_of(type_));
    };
    LstmPlaces places;
    for (int direction = 0; direction < 2; ++direction) {
      for (int id = 0; id < 2 * kGates; ++id) {
        void* matrix = nullptr;
        void* bias = nullptr;
        check(
            cudnnGetRNNWeightParams(device_.cudnn(), rnn_.get(), direction, weights_.size(), weights_.data(),
                                    id, matrix_shape.get(), &matrix, bias_shape.get(), &bias),
            "place an LSTM's weights");
        GatePlaces& gate = places.gates[direction][id % kGates];
        (id < kGates ? gate.input : gate.recurrent) = place(matrix);
        if (id < kGates) gate.bias = place(bias);
      }
    }
    return places;
  }

  Device& device_;
  BiLstmShape shape_;
  ElementType type_;
  bool training_;
  RnnDescriptor rnn_;
  DeviceArray<std::byte> weights_;
  DeviceArray<std::byte> dweights_;
  DeviceTensor x_;
  DeviceTensor dx_;
  LstmPlaces places_;
  std::map<int, Plan> plans_;
  const Plan* plan_ = nullptr;  // This and the states are those of the last forward pass.
  const void* states_ = nullptr;
};

}  // namespace

// The persistent algorithms are no faster in bf16. The default math for fp32 would be TF32.
RnnDescriptor describe_bilstm(const BiLstmShape& shape, ElementType type) {
  auto rnn = create<RnnDescriptor>(cudnnCreateRNNDescriptor);
  const cudnnMathType_t math = type == ElementType::kFloat32 ? CUDNN_FMA_MATH : CUDNN_TENSOR_OP_MATH;
  check(cudnnSetRNNDescriptor_v8(rnn.get(), CUDNN_RNN_ALGO_STANDARD, CUDNN_LSTM, CUDNN_RNN_SINGLE_INP_BIAS,
                                 CUDNN_BIDIRECTIONAL, CUDNN_LINEAR_INPUT, cudnn_type(type), CUDNN_DATA_FLOAT,
                                 math, kBases, shape.hidden, /*projSize=*/shape.hidden, /*numLayers=*/1,
                                 nullptr, CUDNN_RNN_PADDED_IO_DISABLED),
        "describe an LSTM");
  return rnn;
}

RnnDataDescriptor describe_steps(int length, int count, int channels, ElementType type) {
  auto steps = create<RnnDataDescriptor>(cudnnCreateRNNDataDescriptor);
  const std::vector<int> lengths(count, length);
  check(cudnnSetRNNDataDescriptor(steps.get(), cudnn_type(type), CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
                                  length, count, channels, lengths.data(), nullptr),
        "describe an LSTM's data");
  return steps;
}

std::unique_ptr<BiLstmOp> make_bilstm(Device& device, const BiLstmShape& shape, ElementType type,
                                      int capacity, Passes passes) {
  return std::make_unique<BiLstm>(device, shape, type, capacity, passes);
}

}  // namespace sixma::gpu
