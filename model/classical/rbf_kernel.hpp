#pragma once

#include <memory>
#include <span>

#include "engine/device_array.hpp"
#include "model/classical/feature_table.hpp"

namespace sixma {

// exp(-gamma |x - v|^2) between chunks of rows x and fixed vectors v, on any back end. It serves one thread.
class RbfKernel {
 public:
  // `compute` leaves each value divided by this, which is e^16.
  static constexpr float kScale = 8886110.5F;

  RbfKernel(Backend& backend, const FeatureTable& vectors, double gamma);

  // Every product has this many rows, so that a row's result does not depend on the others.
  static int chunk_rows(const Backend& backend) { return backend.traits().is_gpu ? 4096 : 32; }
  // The vectors' count, padded to whole SIMD vectors.
  int columns() const { return columns_; }

  // `features` is at most a chunk of rows. The result is [chunk_rows][columns], and lasts until the next
  // call.
  Matrix compute(std::span<const float> features);

 private:
  Backend& backend_;
  double gamma_;
  int width_;
  int columns_;
  DeviceArray<float> rows_;
  DeviceMatrix values_;
  std::unique_ptr<LinearOp> exponents_;
};

// A forward fp32 product for chunks of RbfKernel::chunk_rows, loaded from the host. `weights` is [in][out].
std::unique_ptr<LinearOp> plan_chunk_product(Backend& backend, std::span<const float> weights,
                                             std::span<const float> bias);

}  // namespace sixma
