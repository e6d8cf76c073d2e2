// The instructions of compute capability 8.0 and later, each under a name. All assembly of the fused kernels
// is here or in hopper/instructions.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/operands.hpp"

namespace sixma::gpu {

// The block's dynamic shared memory.
template <class Memory>
__device__ __forceinline__ Memory& shared_memory() {
  extern __shared__ __align__(128) uint4 memory[];
  return *reinterpret_cast<Memory*>(memory);
}

__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

// NOLINTBEGIN(bugprone-branch-clone): the check does not read the text of assembly.
// Two values rounded to 16 bits, the first in the low half.
template <ElementType Type>
__device__ __forceinline__ std::uint32_t pack(float low, float high) {
  std::uint32_t pair;
  if constexpr (Type == ElementType::kBfloat16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
}

template <ElementType Type>
__device__ __forceinline__ std::uint32_t pack_relu(float low, float high) {
  std::uint32_t pair;
  if constexpr (Type == ElementType::kBfloat16) {
    asm("cvt.rn.relu.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.relu.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
}
// NOLINTEND(bugprone-branch-clone)

// A mask for a pair: each half is filled with the top bit of the named byte of `bits`.
__device__ __forceinline__ std::uint32_t pair_mask(std::uint32_t bits, int low_byte, int high_byte) {
  std::uint32_t mask;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(mask) : "r"(bits), "r"(0x8888 + 0x11 * low_byte + 0x1100 * high_byte));
  return mask;
}

// A warp reads four 8x8 blocks of 16-bit values; lane 8i + r names row r of block i. In a thread, blocks[i]
// is column lane / 4 of the two rows from 2 (lane % 4), which is how warp_mma takes its b.
__device__ __forceinline__ void load_blocks(std::uint32_t (&blocks)[4], const uint4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(blocks[0]), "=r"(blocks[1]), "=r"(blocks[2]), "=r"(blocks[3])
               : "r"(shared_address(row))
               : "memory");
}

// One warp's d (16 x 8) += a (16 x 8) * b (8 x 8), in fp16. In a thread, d[2h + e] is row lane / 4 + 8h and
// column 2 (lane % 4) + e, and a[h] is the same two places, packed.
__device__ __forceinline__ void warp_mma(float (&d)[4], const std::uint32_t (&a)[2], std::uint32_t b) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(b));
}

// Two such products in one instruction.
__device__ __forceinline__ void warp_mma(float (&d)[4], const std::uint32_t (&a0)[2], std::uint32_t b0,
                                         const std::uint32_t (&a1)[2], std::uint32_t b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a0[0]), "r"(a0[1]), "r"(a1[0]), "r"(a1[1]), "r"(b0), "r"(b1));
}

}  // namespace sixma::gpu
