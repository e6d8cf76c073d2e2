#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace sixma {

// It has no state, so all threads share it.
Backend& cpu_backend();

// Quick, whereas the plug-in brings 150 MB of libraries with it.
bool has_nvidia_driver();
// Loads the CUDA plug-in. Throws, with the reason, where there is no usable GPU.
std::unique_ptr<Backend> open_cuda_backend(int ordinal);
// How many of them CUDA_VISIBLE_DEVICES leaves this process. Throws if the plug-in does not load.
int visible_gpus();

// Loads the MPI plug-in, and joins the launcher's other processes. Call it once at most.
std::unique_ptr<Ranks> open_mpi();

}  // namespace sixma
