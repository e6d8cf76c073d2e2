#include "kernels/cpu/simd.hpp"

#include <hwy/targets.h>

namespace sixma::cpu {

std::string simd_name() {
  const auto best = hwy::SupportedAndGeneratedTargets().front();
  return best <= HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

void with_each_simd(const std::function<void()>& work) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    work();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace sixma::cpu
