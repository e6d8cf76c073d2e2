#include "engine/cpu/blas.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <string_view>

namespace sixma::cpu {

void multiply(Transposed transposed, Matrix a, Matrix b, Matrix c) {
  // OpenBLAS's OpenMP build keeps this setting for each calling thread.
  [[maybe_unused]] static thread_local const bool single = (openblas_set_num_threads(1), true);
  const bool first = transposed == Transposed::kFirst;
  cblas_sgemm(CblasRowMajor, first ? CblasTrans : CblasNoTrans, first ? CblasNoTrans : CblasTrans, c.rows,
              c.columns, first ? a.rows : a.columns, 1, a.data, a.pitch, b.data, b.pitch, 0, c.data, c.pitch);
}

std::string blas_name() {
  const std::string_view config = openblas_get_config();
  return fmt::format("{}, {} kernels", config.substr(0, config.find(' ', config.find(' ') + 1)),
                     openblas_get_corename());
}

}  // namespace sixma::cpu
