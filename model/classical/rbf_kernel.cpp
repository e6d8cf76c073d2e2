// One dense layer gives the whole exponent, from rows with one more column:
//   (x, -gamma |x|^2 - 16) . (2 gamma v, 1) - gamma |v|^2 = -gamma |x - v|^2 - 16.
// Below -16 the sigmoid equals exp to fp32 precision, so back ends need no operation for SVMs alone.
// Plain BLAS would not do: it sums a row in an order that depends on the row's place in its chunk.
#include "model/classical/rbf_kernel.hpp"

#include <algorithm>
#include <vector>

#include "engine/chunks.hpp"

namespace sixma {
namespace {

constexpr double kShift = 16;
constexpr int kColumnMultiple = 16;

}  // namespace

std::unique_ptr<LinearOp> plan_chunk_product(Backend& backend, std::span<const float> weights,
                                             std::span<const float> bias) {
  const DenseShape shape{static_cast<int>(weights.size() / bias.size()), static_cast<int>(bias.size())};
  auto product =
      backend.plan_dense(shape, ElementType::kFloat32, RbfKernel::chunk_rows(backend), Passes::kForward);
  const DeviceArray<float> device_weights(backend, weights);
  const DeviceArray<float> device_bias(backend, bias);
  product->load(device_weights.data(), device_bias.data());
  backend.synchronize();
  return product;
}

RbfKernel::RbfKernel(Backend& backend, const FeatureTable& vectors, double gamma)
    : backend_(backend),
      gamma_(gamma),
      width_(static_cast<int>(vectors.columns)),
      columns_(static_cast<int>(round_up(vectors.rows, kColumnMultiple))),
      rows_(backend, chunk_rows(backend) * (vectors.columns + 1)),
      values_(backend, chunk_rows(backend), columns_) {
  FeatureTable weights{vectors.columns + 1, static_cast<std::size_t>(columns_)};
  std::vector<float> bias(columns_);
  for (std::size_t i = 0; i < vectors.rows; ++i) {
    for (int feature = 0; feature < width_; ++feature)
      weights.row(feature)[i] = 2 * gamma * vectors.row(i)[feature];
    bias[i] = -gamma * squared_norm(vectors.row(i));
  }
  std::ranges::fill(weights.row(width_), 1);
  exponents_ = plan_chunk_product(backend, weights.values, bias);
}

Matrix RbfKernel::compute(std::span<const float> features) {
  const int rows = chunk_rows(backend_);
  FeatureTable extended{static_cast<std::size_t>(rows), static_cast<std::size_t>(width_ + 1)};
  for (std::size_t i = 0; i < features.size() / width_; ++i) {
    const std::span<const float> x = features.subspan(i * width_, width_);
    std::ranges::copy(x, extended.row(i).begin());
    extended.row(i).back() = -gamma_ * squared_norm(x) - kShift;
  }
  rows_.upload(extended.values);
  const Matrix values = values_.top(rows);
  exponents_->forward(rows, rows_.data(), values.data);
  backend_.sigmoid(values, values);
  return values;
}

}  // namespace sixma
