// Stands in for the header of the same name: Hopper's instructions as plain loops.
#pragma once

#include <array>
#include <numeric>

#include "kernels/cuda/fused/instructions.cuh"

namespace sixma::gpu {

inline float& in_block(int rank, float& variable) {
  return *reinterpret_cast<float*>(emulator::shared_memory_of(rank) + shared_address(&variable));
}

using emulator::sync_cluster;
inline void sync_group(int group) { emulator::sync_block(group + 1, 128); }

inline void take_turn() {}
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
    line[inner] = widened<Type>(bits);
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

}  // namespace sixma::gpu
