#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace sixma::gpu {

// Throws, with a reason that a user can act on, unless GPU `ordinal` can run this build's kernels.
std::unique_ptr<Backend> open_backend(int ordinal);

}  // namespace sixma::gpu
