// Stands in for the header of the same name: Hopper's instructions as plain loops.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>
#include <cmath>
#include <numeric>

#include "kernels/operands.hpp"
#include "tests/engine/cuda/emulator/emulator.hpp"

namespace sixma::gpu {

template <class Memory>
Memory& shared_memory() {
  return *reinterpret_cast<Memory*>(emulator::shared_memory());
}

inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<const std::byte*>(pointer) - emulator::shared_memory();
}

inline float& in_block(int rank, float& variable) {
  return *reinterpret_cast<float*>(emulator::shared_memory_of(rank) + shared_address(&variable));
}

using emulator::sync_cluster;
inline void sync_group(int group) { emulator::sync_block(group + 1, 128); }

inline void fence_for_mma() {}
inline void mma_begin() {}
inline void mma_commit() { emulator::close_deferred_group(); }
template <int Pending>
void mma_wait() {
  emulator::finish_deferred(Pending);
}
template <int N>
void settle(float (& /*d*/)[N]) {}

// Row `outer` of a, or that column of b. An operand is blocks of 8x8 values, eight cells each, and a cell
// runs along the inner dimension unless the operand is transposed.
template <ElementType Type, int Transposed>
std::array<float, 16> operand_line(std::uint64_t descriptor, int outer) {
  const auto field = [&](int i) { return descriptor >> 16 * i & 0x3fff; };
  const auto* values = reinterpret_cast<const std::uint16_t*>(emulator::shared_memory());
  std::array<float, 16> line;
  for (int inner = 0; inner < 16; ++inner) {
    const std::size_t block = field(0) + inner / 8 * field(1) + outer / 8 * field(2);
    const std::uint16_t bits =
        values[8 * block + (Transposed ? inner % 8 * 8 + outer % 8 : outer % 8 * 8 + inner % 8)];
    line[inner] =
        Type == ElementType::kBfloat16 ? __uint_as_float(bits << 16) : __half2float(__half_raw{bits});
  }
  return line;
}

template <ElementType Type, int TransposeA, int TransposeB, int N>
void mma(float (&d)[N], std::uint64_t a, std::uint64_t b, bool accumulate) {
  emulator::defer([&d, a, b, accumulate] {
    const int lane = threadIdx.x % 32;
    const int row = threadIdx.x % 128 / 32 * 16 + lane / 4;
    const std::array rows{operand_line<Type, TransposeA>(a, row), operand_line<Type, TransposeA>(a, row + 8)};
    for (int i = 0; i < N / 2; ++i) {
      const auto column = operand_line<Type, TransposeB>(b, i / 2 * 8 + lane % 4 * 2 + i % 2);
      for (int h = 0; h < 2; ++h) {
        float& sum = d[i / 2 * 4 + 2 * h + i % 2];
        sum = std::inner_product(column.begin(), column.end(), rows[h].begin(), accumulate ? sum : 0);
      }
    }
  });
}

template <ElementType Type>
std::uint32_t pack(float low, float high) {
  const auto bits = [](float value) -> std::uint32_t {
    return Type == ElementType::kBfloat16 ? __nv_bfloat16_raw(__float2bfloat16(value)).x
                                          : __half_raw(__float2half(value)).x;
  };
  return bits(low) | bits(high) << 16;
}

template <ElementType Type>
std::uint32_t pack_relu(float low, float high) {
  return pack<Type>(low <= 0 ? 0 : low, high <= 0 ? 0 : high);
}

inline std::uint32_t pair_mask(std::uint32_t bits, int low_byte, int high_byte) {
  return (bits >> (8 * low_byte + 7) & 1) * 0xffffU | (bits >> (8 * high_byte + 7) & 1) * 0xffff0000U;
}

}  // namespace sixma::gpu
