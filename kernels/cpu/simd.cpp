#include "kernels/cpu/simd.hpp"

#include <hwy/targets.h>

namespace sixma::cpu {

std::string simd_name() {
  const auto best = hwy::SupportedAndGeneratedTargets().front();
  return best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

}  // namespace sixma::cpu
