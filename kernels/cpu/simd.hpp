#pragma once

#include <functional>
#include <string>

namespace sixma::cpu {

// The instruction set that run-time dispatch chose, such as "AVX2".
std::string simd_name();

// Runs `work` with each instruction set that this CPU has. No other thread may use the kernels meanwhile.
void with_each_simd(const std::function<void()>& work);

}  // namespace sixma::cpu
