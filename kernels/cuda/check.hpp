#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace sixma::gpu {

// `action` completes "CUDA could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later call that only peeks would report it again.
  throw std::runtime_error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

}  // namespace sixma::gpu
