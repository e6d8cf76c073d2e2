#include "model/classical/principal_components.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/random.hpp"

namespace sixma {
namespace {

using Vector = std::vector<float>;

void add_multiple(std::span<float> sum, float factor, std::span<const float> x) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * x[i];
}

double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void add_outer_product(FeatureTable& sum, float factor, std::span<const float> x) {
  for (std::size_t i = 0; i < x.size(); ++i) add_multiple(sum.row(i), factor * x[i], x);
}

struct Eigenpair {
  Vector vector;
  double value = 0;
};

// By power iteration, as LAPACK would bring OpenBLAS, which hangs at start under `ulimit -v`. If the steps
// run out, the next value is so close that a mix of the two vectors shows the data as well.
Eigenpair largest(const FeatureTable& symmetric) {
  constexpr int kMostSteps = 3000;
  constexpr double kSettled = 1e-12;
  Eigenpair pair{Vector(symmetric.rows)};
  Random random(1);
  for (float& entry : pair.vector) entry = random.uniform(-1, 1);
  for (int step = 0; step < kMostSteps; ++step) {
    Vector next(symmetric.rows);
    for (std::size_t i = 0; i < next.size(); ++i) add_multiple(next, pair.vector[i], symmetric.row(i));
    pair.value = std::sqrt(squared_norm(next));
    if (pair.value == 0) return {next};
    for (float& entry : next) entry /= pair.value;
    pair.vector.swap(next);
    add_multiple(next, -1, pair.vector);
    if (squared_norm(next) < kSettled) break;
  }
  return pair;
}

}  // namespace

PrincipalComponents principal_components(FeatureTable features) {
  features = centred(std::move(features));
  const double total = squared_norm(features.values);
  PrincipalComponents result{{features.rows, 2}};
  if (total == 0) return result;

  FeatureTable scatter{features.columns, features.columns};
  for (std::size_t row = 0; row < features.rows; ++row) add_outer_product(scatter, 1, features.row(row));
  for (const int component : {0, 1}) {
    auto [loadings, variance] = largest(scatter);
    // What is left of data on one line is rounding.
    if (variance < 1e-6 * total) break;
    if (std::ranges::max(loadings) < -std::ranges::min(loadings))
      std::ranges::transform(loadings, loadings.begin(), std::negate());
    result.variance_shares[component] = variance / total;
    for (std::size_t row = 0; row < features.rows; ++row)
      result.coordinates.row(row)[component] = dot(features.row(row), loadings);
    add_outer_product(scatter, -variance, loadings);
  }
  return result;
}

}  // namespace sixma
