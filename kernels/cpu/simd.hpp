#pragma once

#include <string>

namespace sixma::cpu {

// The instruction set that run-time dispatch chose, such as "AVX2".
std::string simd_name();

}  // namespace sixma::cpu
