// Starting kernels, and what threads of any kernel ask.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <type_traits>

#include "kernels/cuda/check.hpp"

namespace sixma::gpu {

inline constexpr int kWarp = 32;
inline constexpr int kBlock = 256;
inline constexpr unsigned kAllLanes = ~0U;

struct Grid {
  dim3 blocks;
  dim3 threads = kBlock;
  std::size_t shared_bytes = 0;
  bool starts_early = false;  // Before the stream's last kernel ends; see take_turn().
};

constexpr unsigned divide_up(std::size_t count, std::size_t size) {
  return static_cast<unsigned>((count + size - 1) / size);
}

inline Grid thread_for_each(std::size_t count) { return {divide_up(count, kBlock)}; }
inline Grid warp_for_each(std::size_t count) { return thread_for_each(count * kWarp); }
inline Grid block_for_each(int count) { return {static_cast<unsigned>(count)}; }

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const Grid& grid, cudaStream_t stream,
            std::type_identity_t<Parameters>... arguments) {
  if (grid.blocks.x == 0) return;
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{grid.blocks, grid.threads, grid.shared_bytes,
                                  stream,      &early,       grid.starts_early ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "start a kernel");
}

// On the current device. Without it a block gets 48 KB at most.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "load a fused kernel");
}

__device__ inline std::size_t global_thread() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline std::size_t global_warp() { return global_thread() / kWarp; }
__device__ inline int lane() { return static_cast<int>(threadIdx.x % kWarp); }

// Sums over the lanes whose numbers differ only in the bits First, 2 First, ..., Last. All get the same bits.
template <int First = 1, int Last = kWarp / 2>
__device__ inline float sum_lanes(float value) {
#pragma unroll
  for (int bit = First; bit <= Last; bit *= 2) value += __shfl_xor_sync(kAllLanes, value, bit);
  return value;
}

}  // namespace sixma::gpu
