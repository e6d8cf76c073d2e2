#pragma once

#include <functional>
#include <string>

namespace sixma::cpu {

// The instruction set that run-time dispatch chose, such as "AVX2".
std::string simd_name();

// How many of the kernels' instruction sets this CPU has.
int simd_choices();

// Runs `work` with one of them: 0 is the widest. No other thread may use the kernels meanwhile.
void with_simd(int choice, const std::function<void()>& work);

}  // namespace sixma::cpu
