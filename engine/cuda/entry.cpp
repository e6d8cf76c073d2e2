// The plug-in's exported symbols.
#include <cuda_runtime_api.h>

#include <exception>
#include <type_traits>

#include "engine/cuda/cuda_backend.hpp"

extern "C" [[gnu::visibility("default")]] sixma::Backend* sixma_open_cuda(int interface, int ordinal,
                                                                          std::string* reason) {
  if (interface != sixma::kBackendInterface) {
    *reason = "the CUDA plug-in belongs to another version of sixma; build or install the two together";
    return nullptr;
  }
  try {
    return sixma::gpu::open_backend(ordinal).release();
  } catch (const std::exception& error) {
    *reason = error.what();
    return nullptr;
  }
}

extern "C" [[gnu::visibility("default")]] int sixma_count_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static_assert(std::is_same_v<decltype(&sixma_open_cuda), sixma::CudaEntry>);
