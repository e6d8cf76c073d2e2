// Stands in for CUB's header.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cub {

struct DeviceSelect {
  static cudaError_t If(void* scratch, std::size_t& scratch_bytes, auto in, auto* out, int* count, int items,
                        auto passes, cudaStream_t /*stream*/) {
    scratch_bytes = 1;
    if (scratch == nullptr) return cudaSuccess;
    *count = 0;
    for (int i = 0; i < items; ++i)
      if (passes(in[i])) out[(*count)++] = in[i];
    return cudaSuccess;
  }
};

}  // namespace cub
