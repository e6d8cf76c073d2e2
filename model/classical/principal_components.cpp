#include "model/classical/principal_components.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "engine/cpu/blas.hpp"

// LAPACK's solver for some eigenvectors of a symmetric matrix. OpenBLAS has it, but no header for it.
// NOLINTNEXTLINE(readability-identifier-naming): the name is Fortran's.
extern "C" void ssyevx_(const char* job, const char* range, const char* triangle, const int* order,
                        float* matrix, const int* pitch, const float* lowest, const float* highest,
                        const int* first, const int* last, const float* tolerance, int* found, float* values,
                        float* vectors, const int* vector_pitch, float* work, const int* work_size,
                        int* integer_work, int* failed, int* status, std::size_t job_size,
                        std::size_t range_size, std::size_t triangle_size);

namespace sixma {
namespace {

Matrix view(FeatureTable& table) {
  const auto columns = static_cast<int>(table.columns);
  return {table.values.data(), static_cast<int>(table.rows), columns, columns};
}

struct Eigenpairs {
  FeatureTable vectors;
  std::vector<float> values;
};

// The largest first.
Eigenpairs two_largest(FeatureTable symmetric) {
  const auto order = static_cast<int>(symmetric.rows);
  const int first = order - 1;
  const int work_size = 64 * order;
  const float unused = 0;
  Eigenpairs pairs{{2, symmetric.rows}, std::vector<float>(order)};
  std::vector<float> work(work_size);
  std::vector<int> integer_work(5 * order);
  std::vector<int> failed(order);
  int found = 0;
  int status = 0;
  ssyevx_("V", "I", "L", &order, symmetric.values.data(), &order, &unused, &unused, &first, &order, &unused,
          &found, pairs.values.data(), pairs.vectors.values.data(), &order, work.data(), &work_size,
          integer_work.data(), failed.data(), &status, 1, 1, 1);
  if (status != 0) throw std::runtime_error("the principal components did not converge");
  std::swap(pairs.values[0], pairs.values[1]);
  std::ranges::swap_ranges(pairs.vectors.row(0), pairs.vectors.row(1));
  return pairs;
}

}  // namespace

PrincipalComponents principal_components(FeatureTable features) {
  features = centred(std::move(features));
  FeatureTable scatter{features.columns, features.columns};
  cpu::multiply(cpu::Transposed::kFirst, view(features), view(features), view(scatter));
  const double total = squared_norm(features.values);

  PrincipalComponents result{{features.rows, 2}};
  if (total == 0) return result;
  Eigenpairs pairs = two_largest(std::move(scatter));
  for (const int component : {0, 1}) {
    const std::span<float> loadings = pairs.vectors.row(component);
    if (std::ranges::max(loadings) < -std::ranges::min(loadings))
      std::ranges::transform(loadings, loadings.begin(), std::negate());
    result.variance_shares[component] = std::max(0.0, pairs.values[component] / total);
  }
  cpu::multiply(cpu::Transposed::kSecond, view(features), view(pairs.vectors), view(result.coordinates));
  return result;
}

}  // namespace sixma
