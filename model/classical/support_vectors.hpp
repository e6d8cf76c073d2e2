#pragma once

#include <memory>
#include <vector>

#include "engine/tensor_file.hpp"
#include "model/classical/rbf_kernel.hpp"

namespace sixma {

// The most that C or gamma may be.
inline constexpr double kLargestSvmSetting = 1e6;

// A fitted SVM. Its decision for x is bias + the sum of weights[i] * exp(-gamma |x - vectors[i]|^2).
struct SupportVectors {
  FeatureTable vectors;
  std::vector<float> weights;
  double bias = 0;
  double gamma = 0;
  double cost = 0;  // Kept for the model's card.

  TensorFile store() const;
  static SupportVectors load(const TensorFile& file, std::size_t column_count);
};

// An SVM placed on a back end. It serves one thread.
class SvmScorer {
 public:
  SvmScorer(Backend& backend, const SupportVectors& svm);

  // For at most RbfKernel::chunk_rows rows.
  std::vector<float> decisions(const FeatureTable& features);

 private:
  RbfKernel kernel_;
  std::unique_ptr<LinearOp> weighted_sum_;
  DeviceArray<float> decisions_;
};

}  // namespace sixma
