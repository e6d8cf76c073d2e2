// One shared-memory layout that lets the tensor cores do a 'same' convolution, forward and backward, with
// no im2col.
//
// A matrix is stored as [column / 8][row][8] 16-bit values, so one row of one chunk is a 16-byte cell.
// Moving a convolution's tap is then moving the start address by one cell, and the same bytes serve as
// either operand, transposed or not. A tile holds three windows, with rows of zeros around each.
#pragma once

#include <cstdint>

#include "kernels/cuda/fused/branch.cuh"
#include "kernels/cuda/fused/hopper/instructions.cuh"

namespace sixma::gpu {

inline constexpr int kGroupThreads = 128;  // A warpgroup, which makes kGroupRows of a product at once.
inline constexpr int kGroupRows = 64;

inline constexpr int kHalo = Conv1::kTaps / 2;
inline constexpr int kWindowRows = kFusedWindowLength + kHalo;
inline constexpr int kTileWindows = 3;
inline constexpr int kTileRows = 128;
inline constexpr int kStoredRows = kTileRows + 2 * kHalo;
static_assert(kTileWindows * kWindowRows - kHalo <= kTileRows && kTileRows <= kTileWindows * kWindowRows);

template <int Channels>
struct Tile {
  Cell cells[Channels / kChunk * kStoredRows];

  // Rows from -kHalo exist.
  __device__ Cell* at(int chunk, int row) { return cells + chunk * kStoredRows + kHalo + row; }
};

// Describes an operand to the tensor cores; adding n moves it by n cells. Strides are in cells, between 8x8
// blocks: along the product's inner dimension, and along its outer one.
__device__ __forceinline__ std::uint64_t operand(const Cell* start, int inner_stride, int outer_stride) {
  const std::uint32_t cell = (shared_address(start) & 0x3ffff) >> 4;
  return cell | static_cast<std::uint64_t>(inner_stride) << 16 |
         static_cast<std::uint64_t>(outer_stride) << 32;
}

// The product sums over the stored columns (not transposed), or over the stored rows (transposed).
__device__ __forceinline__ std::uint64_t over_columns(const Cell* start, int rows = kStoredRows) {
  return operand(start, rows, 8);
}
__device__ __forceinline__ std::uint64_t over_rows(const Cell* start, int rows = kStoredRows) {
  return operand(start, 8, rows);
}

// Of a product, a thread holds the rows upper_row and upper_row + 8, and in each chunk the two columns from
// 2 * quad_lane(). `thread` counts from the start of the warpgroup that has the product's first row.
__device__ __forceinline__ int upper_row(unsigned thread) { return thread / kWarp * 16 + thread % kWarp / 4; }

// The shuffle tells the compiler that a warp agrees on it, so descriptors stay in uniform registers.
__device__ __forceinline__ int warpgroup() { return __shfl_sync(kAllLanes, threadIdx.x / kGroupThreads, 0); }

template <int Threads, class Memory>
__device__ __forceinline__ void fill_with_zeros(Memory& memory) {
  constexpr std::size_t kBytes = sizeof(Memory);
  static_assert(kBytes % sizeof(Cell) == 0);
  for (unsigned i = threadIdx.x; i < kBytes / sizeof(Cell); i += Threads)
    reinterpret_cast<Cell*>(&memory)[i] = {};
}

}  // namespace sixma::gpu
