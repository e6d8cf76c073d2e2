#pragma once

#include <memory>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// Only this loads NCCL, so that everything else works without it.
std::unique_ptr<AllReduce> make_nccl_all_reduce(Device& device, Ranks& ranks);

}  // namespace sixma::gpu
