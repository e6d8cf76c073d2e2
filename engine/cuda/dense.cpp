#include "engine/cuda/linear_ops.hpp"
#include "engine/device_array.hpp"
#include "kernels/cuda/linear.hpp"

namespace sixma::gpu {
namespace {

cudaDataType cuda_type(ElementType type) {
  if (type == ElementType::kFloat32) return CUDA_R_32F;
  return type == ElementType::kBfloat16 ? CUDA_R_16BF : CUDA_R_16F;
}

// A row-major matrix as it enters a product.
struct Factor {
  const void* data;
  int pitch;
  cublasOperation_t operation = CUBLAS_OP_N;
};

Factor transposed(const void* data, int pitch) { return {data, pitch, CUBLAS_OP_T}; }

struct ProductShape {
  int rows;
  int columns;
  int depth;
};

// Row-major c = a * b, summed in fp32. cuBLAS is column-major, so it is asked for c^T = b^T * a^T.
void multiply(Device& device, ProductShape shape, ElementType type, Factor a, Factor b, Tensor c,
              int c_pitch) {
  if (shape.rows == 0 || shape.columns == 0) return;
  const float one = 1;
  const float zero = 0;
  const cublasComputeType_t compute =
      type == ElementType::kFloat32 ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
  check(cublasGemmEx(device.cublas(), b.operation, a.operation, shape.columns, shape.rows, shape.depth, &one,
                     b.data, cuda_type(type), b.pitch, a.data, cuda_type(type), a.pitch, &zero, c.data,
                     cuda_type(c.type), c_pitch, compute, CUBLAS_GEMM_DEFAULT),
        "multiply matrices");
}

// cuBLAS wants both factors in one type, so the weights and dy are rounded to that of x.
class Dense final : public LinearOp {
 public:
  Dense(Device& device, const DenseShape& shape, ElementType type, int capacity, Passes passes)
      : device_(device),
        in_(shape.in),
        out_(shape.out),
        type_(type),
        exact_weights_(device, out_ == 1 ? in_ : 0),
        weights_(device, weight_count(), type),
        bias_(device, out_),
        rounded_dy_(device, passes == Passes::kForward ? 0 : static_cast<std::size_t>(capacity) * out_, type),
        bias_scratch_(device, passes == Passes::kForward ? 0 : kColumnSumParts * out_) {}

  void load(const float* weights, const float* bias) override {
    if (out_ == 1) queue_convert(device_.stream(), weights, in_, {exact_weights_.data()});
    queue_convert(device_.stream(), weights, weight_count(), weights_.view());
    queue_convert(device_.stream(), bias, out_, {bias_.data()});
  }

  // A single output is a logit. Its kernel keeps the weights in fp32 and, unlike cuBLAS, promises the same
  // bits for a window in any row.
  void forward(int count, const void* x, void* y) override {
    if (out_ == 1) {
      return queue_dot_rows(device_.stream(), count, in_, x, type_, exact_weights_.data(), bias_.data(),
                            static_cast<float*>(y));
    }
    multiply(device_, {count, out_, in_}, type_, {x, in_}, {weights_.data(), out_}, {y}, out_);
    queue_add_bias(device_.stream(), count, out_, bias_.data(), false, {y});
  }

  void backward_data(int count, const void* dy, void* dx) override {
    multiply(device_, {count, in_, out_}, type_, {rounded(count, dy), out_},
             transposed(weights_.data(), out_), {dx, type_}, in_);
  }

  void backward_weights(int count, const void* x, const void* dy, float* dweights, float* dbias) override {
    multiply(device_, {in_, out_, count}, type_, transposed(x, in_), {rounded(count, dy), out_}, {dweights},
             out_);
    queue_column_sums(device_.stream(), count, out_, dy, ElementType::kFloat32, bias_scratch_.data(), dbias);
  }

 private:
  std::size_t weight_count() const { return static_cast<std::size_t>(in_) * out_; }

  const void* rounded(int count, const void* dy) {
    if (type_ == ElementType::kFloat32) return dy;
    queue_convert(device_.stream(), static_cast<const float*>(dy), static_cast<std::size_t>(count) * out_,
                  rounded_dy_.view());
    return rounded_dy_.data();
  }

  Device& device_;
  int in_;
  int out_;
  ElementType type_;
  DeviceArray<float> exact_weights_;
  DeviceTensor weights_;
  DeviceArray<float> bias_;
  DeviceTensor rounded_dy_;
  DeviceArray<float> bias_scratch_;
};

}  // namespace

std::unique_ptr<LinearOp> make_dense(Device& device, const DenseShape& shape, ElementType type, int capacity,
                                     Passes passes) {
  return std::make_unique<Dense>(device, shape, type, capacity, passes);
}

}  // namespace sixma::gpu
