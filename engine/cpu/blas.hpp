#pragma once

#include <string>

#include "kernels/operands.hpp"

namespace sixma::cpu {

enum class Transposed { kNeither, kFirst, kSecond };

// c = a * b + keep * c, on the calling thread alone: a threaded BLAS sums in an order that depends on its
// threads.
void multiply(Transposed transposed, Matrix a, Matrix b, float keep, Matrix c);

std::string blas_name();

}  // namespace sixma::cpu
