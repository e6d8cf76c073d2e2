#pragma once

#include <cstddef>

#include "engine/backend.hpp"

namespace sixma::cpu {

// Zeroed and aligned for any vector.
DeviceMemory allocate(std::size_t bytes);

std::size_t installed_bytes();

}  // namespace sixma::cpu
