// The host's side of the fused Hopper kernels. Both functions return null for other GPUs and other networks.
#pragma once

#include <memory>
#include <span>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// It needs all four branches, and takes any batch size.
std::unique_ptr<Trainer> make_fused_trainer(Device& device, const CnnLayout& layout,
                                            const TrainerSetup& setup);

std::unique_ptr<BranchScorer> make_fused_branches(Device& device, const CnnLayout& layout,
                                                  std::span<const float> host_parameters);

}  // namespace sixma::gpu
