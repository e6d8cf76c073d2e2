#include "model/classical/support_vectors.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/bounded_array.hpp"

namespace sixma {

TensorFile SupportVectors::store() const {
  TensorFile file;
  file.set<float>("vectors", vectors.values, {vectors.rows, vectors.columns});
  file.set<float>("weights", weights);
  file.set<double>("bias_gamma_cost", std::array{bias, gamma, cost});
  return file;
}

SupportVectors SupportVectors::load(const TensorFile& file, std::size_t column_count) {
  constexpr double kLargestSvmWeight = 1e19;  // Far above the largest cost times any ratio of the classes.
  const std::vector<float> weights = get_within<float>(kLargestSvmWeight, file, "weights");
  const std::vector<double> settings = file.get<double>("bias_gamma_cost", {3});
  constexpr std::size_t kMostVectors = 1 << 18;  // Each takes memory for a whole chunk of windows.
  if (weights.empty() || weights.size() > kMostVectors || settings[1] <= 0 ||
      settings[1] > kLargestSvmSetting)
    throw std::runtime_error("the model's SVM has an impossible gamma or number of support vectors");
  return {.vectors = {weights.size(), column_count,
                      get_within<float>(kLargestFeature, file, "vectors", {weights.size(), column_count})},
          .weights = weights,
          .bias = settings[0],
          .gamma = settings[1],
          .cost = settings[2]};
}

SvmScorer::SvmScorer(Backend& backend, const SupportVectors& svm)
    : kernel_(backend, svm.vectors, svm.gamma), decisions_(backend, RbfKernel::chunk_rows(backend)) {
  std::vector<float> weights(kernel_.columns());
  std::ranges::transform(svm.weights, weights.begin(),
                         [](float weight) { return RbfKernel::kScale * weight; });
  weighted_sum_ = plan_chunk_product(backend, weights, std::array{static_cast<float>(svm.bias)});
}

std::vector<float> SvmScorer::decisions(const FeatureTable& features) {
  const Matrix values = kernel_.compute(features.values);
  weighted_sum_->forward(values.rows, values.data, decisions_.data());
  std::vector<float> result(features.rows);
  decisions_.download(result);
  return result;
}

}  // namespace sixma
