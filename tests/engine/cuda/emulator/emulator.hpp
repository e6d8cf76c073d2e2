// Runs CUDA kernels on the host, so that their arithmetic and their barriers can be tested with no GPU.
// Included ahead of a .cu file, it makes that file plain C++.
//
// Each thread is a fiber that runs until it must wait, and the warp released last goes first. So some warp is
// always as far ahead as the barriers allow, and a missing barrier gives a wrong result.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace sixma::emulator {

inline constexpr int kClusterBlocks = 4;
inline constexpr int kResidentClusters = 2;

// Dynamic shared memory starts full of NaNs. Blocks that have some run as clusters.
void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel);

std::byte* shared_memory();
std::byte* shared_memory_of(int cluster_rank);

void sync_block(int barrier, unsigned threads);
void sync_cluster();

// What each lane of the warp gave. It lasts until the caller's next call.
using Words = std::array<std::uint32_t, 6>;
const std::array<Words, 32>& gather(const Words& own);

// Background work of the calling thread. It runs as late as it may, to show up a store that comes too early.
void defer(std::function<void()> work);
void close_deferred_group();
void finish_deferred(std::size_t groups_to_leave);

template <class... Parameters>
cudaError_t launch(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...), auto... arguments) {
  run_grid(*config, [=] { kernel(arguments...); });
  return cudaSuccess;
}

}  // namespace sixma::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;

#undef __shared__
#undef __grid_constant__
#undef __launch_bounds__
#undef __cluster_dims__
#define __shared__ static
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define cudaLaunchKernelEx sixma::emulator::launch
#define cudaFuncSetAttribute(kernel, attribute, value) ((void)(kernel), (void)(value), cudaSuccess)
#define cudaOccupancyMaxActiveClusters(clusters, kernel, config) \
  (*(clusters) = sixma::emulator::kResidentClusters, (void)(config), cudaSuccess)

using std::max;
using std::min;

inline void __syncthreads() { sixma::emulator::sync_block(0, blockDim.x); }
inline float __uint_as_float(std::uint32_t bits) { return std::bit_cast<float>(bits); }

template <class T>
T __shfl_sync(unsigned /*lanes*/, T value, unsigned from_lane, unsigned width = 32) {
  from_lane = threadIdx.x % 32 / width * width + from_lane % width;
  return std::bit_cast<T>(sixma::emulator::gather({std::bit_cast<std::uint32_t>(value)}).at(from_lane)[0]);
}

template <class T>
T __shfl_xor_sync(unsigned lanes, T value, unsigned flipped) {
  return __shfl_sync(lanes, value, threadIdx.x % 32 ^ flipped);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
