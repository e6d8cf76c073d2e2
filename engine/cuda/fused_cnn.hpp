// The host's side of the fused kernels. Both functions return null for a GPU or a network that has none.
#pragma once

#include <memory>
#include <span>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// It needs Hopper and all four branches, and takes any batch size.
std::unique_ptr<Trainer> make_fused_trainer(Device& device, const CnnLayout& layout,
                                            const TrainerSetup& setup);

std::unique_ptr<BranchScorer> make_fused_branches(Device& device, const CnnLayout& layout,
                                                  std::span<const float> host_parameters);

}  // namespace sixma::gpu
