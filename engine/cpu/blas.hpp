#pragma once

#include <string>

#include "kernels/operands.hpp"

namespace sixma::cpu {

enum class Transposed { kFirst, kSecond };

// c = a * b, on the calling thread alone: a threaded BLAS sums in an order that depends on its
// threads.
void multiply(Transposed transposed, Matrix a, Matrix b, Matrix c);

std::string blas_name();

}  // namespace sixma::cpu
