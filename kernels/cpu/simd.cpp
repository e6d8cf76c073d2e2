#include "kernels/cpu/simd.hpp"

#include <hwy/targets.h>

namespace sixma::cpu {

std::string simd_name() {
  const auto best = hwy::SupportedAndGeneratedTargets().front();
  return best <= HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

int simd_choices() { return static_cast<int>(hwy::SupportedAndGeneratedTargets().size()); }

void with_simd(int choice, const std::function<void()>& work) {
  hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().at(choice));
  work();
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace sixma::cpu
