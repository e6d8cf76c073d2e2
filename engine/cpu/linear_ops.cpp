#include "engine/cpu/linear_ops.hpp"

#include <algorithm>
#include <vector>

#include "engine/device_array.hpp"
#include "kernels/cpu/conv1d.hpp"
#include "kernels/cpu/pointwise.hpp"

namespace sixma::cpu {
namespace {

const float* floats(const void* data) { return static_cast<const float*>(data); }
float* floats(void* data) { return static_cast<float*>(data); }

// The data gradient is itself a convolution, with the taps reversed and the channels swapped.
class Conv1dOp final : public LinearOp {
 public:
  Conv1dOp(Backend& backend, const Conv1dShape& shape, Passes passes)
      : scoring_(passes == Passes::kForward),
        shape_(shape),
        reverse_{shape.length, shape.out, shape.in, shape.taps},
        weights_(backend, shape.weight_count()),
        bias_(backend, shape.out),
        reverse_weights_(backend, scoring_ ? 0 : shape.weight_count()),
        no_bias_(backend, shape.in),
        masks_(backend,
               std::max({conv1d_masks(shape_), conv1d_masks(reverse_), conv1d_gradient_masks(shape_)})),
        floats_(backend, scoring_ ? 0 : conv1d_gradient_floats(shape_)) {}

  void load(const float* weights, const float* bias) override {
    for (int tap = 0; tap < shape_.taps; ++tap) {
      for (int c = 0; c < shape_.in; ++c, weights += shape_.out)
        std::copy_n(weights, shape_.out, weight_row(c, tap));
    }
    std::copy_n(bias, bias_.size(), bias_.data());
    reversed_ = false;
  }

  void forward(int count, const void* x, void* y) override {
    conv1d({shape_, shape_.left_padding(), weights_.data(), bias_.data(), masks_.data(), scoring_}, count,
           floats(x), floats(y));
  }

  void backward_data(int count, const void* dy, void* dx) override {
    if (!reversed_) reverse();
    conv1d({reverse_, shape_.taps - 1 - shape_.left_padding(), reverse_weights_.data(), no_bias_.data(),
            masks_.data()},
           count, floats(dy), floats(dx));
  }

  void backward_weights(int count, const void* x, const void* dy, float* dweights, float* dbias) override {
    conv1d_weight_gradient(shape_, count, floats(x), floats(dy), dweights, dbias,
                           {masks_.data(), floats_.data()});
  }

 private:
  float* weight_row(int channel, int tap) const {
    return weights_.data() + (channel * shape_.taps + tap) * shape_.out;
  }

  void reverse() {
    float* to = reverse_weights_.data();
    for (int o = 0; o < shape_.out; ++o) {
      for (int tap = shape_.taps - 1; tap >= 0; --tap) {
        for (int c = 0; c < shape_.in; ++c) *to++ = weight_row(c, tap)[o];
      }
    }
    reversed_ = true;
  }

  bool scoring_;
  Conv1dShape shape_;
  Conv1dShape reverse_;
  DeviceArray<float> weights_;
  DeviceArray<float> bias_;
  DeviceArray<float> reverse_weights_;
  DeviceArray<float> no_bias_;
  DeviceArray<std::uint64_t> masks_;
  DeviceArray<float> floats_;
  bool reversed_ = false;
};

// One output. BLAS would sum each sample in an order that depends on its place in the batch.
class UnitOp final : public LinearOp {
 public:
  explicit UnitOp(int in) : in_(in), weights_(in) {}

  void load(const float* weights, const float* bias) override {
    std::copy_n(weights, in_, weights_.begin());
    bias_ = *bias;
  }

  void forward(int count, const void* x, void* y) override {
    for (int i = 0; i < count; ++i) floats(y)[i] = bias_ + dot(in_, floats(x) + i * in_, weights_.data());
  }

  void backward_data(int count, const void* dy, void* dx) override {
    for (int i = 0; i < count; ++i) scale_into(in_, floats(dy)[i], weights_.data(), floats(dx) + i * in_);
  }

  void backward_weights(int count, const void* x, const void* dy, float* dweights, float* dbias) override {
    std::fill_n(dweights, in_, 0.0F);
    *dbias = 0;
    for (int i = 0; i < count; ++i) {
      add_scaled(in_, floats(dy)[i], floats(x) + i * in_, dweights);
      *dbias += floats(dy)[i];
    }
  }

 private:
  int in_;
  std::vector<float> weights_;
  float bias_ = 0;
};

}  // namespace

std::unique_ptr<LinearOp> plan_conv1d(Backend& backend, const Conv1dShape& shape, Passes passes) {
  return std::make_unique<Conv1dOp>(backend, shape, passes);
}

std::unique_ptr<LinearOp> plan_dense(Backend& backend, const DenseShape& shape, Passes passes) {
  if (shape.out == 1) return std::make_unique<UnitOp>(shape.in);
  return plan_conv1d(backend, {.length = 1, .in = shape.in, .out = shape.out, .taps = 1}, passes);
}

}  // namespace sixma::cpu
