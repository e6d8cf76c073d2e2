// Stands in for the header of the same name: its instructions as plain loops.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstring>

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

template <ElementType Type>
float widened(std::uint16_t bits) {
  if (Type == ElementType::kBfloat16) return __uint_as_float(bits << 16);
  if ((bits & 0x7c00) == 0x7c00) return NAN;
  // Moving the fields into place leaves the exponent 112 too low.
  return __uint_as_float((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 0x1p112F;
}

inline void load_blocks(std::uint32_t (&blocks)[4], const uint4* row) {
  const auto& rows = emulator::gather({row->x, row->y, row->z, row->w});
  const unsigned lane = threadIdx.x % 32;
  const unsigned column = lane / 4;
  for (int i = 0; i < 4; ++i) {
    const auto value = [&](int r) { return rows[8 * i + r][column / 2] >> 16 * (column % 2) & 0xffff; };
    blocks[i] = value(2 * (lane % 4)) | value(2 * (lane % 4) + 1) << 16;
  }
}

inline void warp_mma(float (&d)[4], const std::uint32_t (&a0)[2], std::uint32_t b0,
                     const std::uint32_t (&a1)[2], std::uint32_t b1) {
  const auto& lanes = emulator::gather({a0[0], a0[1], a1[0], a1[1], b0, b1});
  // Lanes 4n to 4n + 3 hold eight steps of a's row n, or of b's column n, in each word.
  const auto value = [&](unsigned line, int word, int step) {
    return widened<ElementType::kFloat16>(lanes[4 * line + step / 2][word] >> 16 * (step % 2));
  };
  const unsigned lane = threadIdx.x % 32;
  for (int i = 0; i < 4; ++i) {
    for (int k = 0; k < 16; ++k)
      d[i] += value(lane / 4, 2 * (k / 8) + i / 2, k % 8) * value(2 * (lane % 4) + i % 2, 4 + k / 8, k % 8);
  }
}

inline void warp_mma(float (&d)[4], const std::uint32_t (&a)[2], std::uint32_t b) {
  warp_mma(d, a, b, {}, 0);
}

}  // namespace sixma::gpu
