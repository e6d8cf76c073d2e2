#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace sixma {

// It has no state, so all threads share it.
Backend& cpu_backend();

// Loads the CUDA plug-in. Throws, with the reason, where there is no usable GPU.
std::unique_ptr<Backend> open_cuda_backend(int ordinal);

}  // namespace sixma
