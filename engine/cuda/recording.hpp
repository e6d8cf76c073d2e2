#pragma once

#include <functional>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// Backend::record. The first call runs `work` directly, which lets it build plans and start libraries. The
// second captures it as a CUDA graph, and from then on a call is one launch.
std::function<void()> record_graph(Device& device, std::function<void()> work);

}  // namespace sixma::gpu
