// The instructions that only Hopper has, each under a name.
#pragma once

#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/cuda/fused/instructions.cuh"

#if defined(__CUDA_ARCH__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#error "wgmma exists only in sm_90a, so cmake/cuda.cmake builds this folder for that target alone"
#endif

namespace sixma::gpu {

// The same variable in the shared memory of another block of the cluster.
__device__ __forceinline__ float& in_block(int rank, float& variable) {
  return *cooperative_groups::this_cluster().map_shared_rank(&variable, rank);
}

__device__ __forceinline__ void sync_cluster() { cooperative_groups::this_cluster().sync(); }

// For a kernel launched with Grid::starts_early: waits until the one before it has finished, and lets the one
// after it start. Global memory must not be touched before this.
__device__ __forceinline__ void take_turn() {
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
}

// A barrier for the 128 threads of one warpgroup. Barrier 0 is __syncthreads.
__device__ __forceinline__ void sync_group(int group) {
  asm volatile("bar.sync %0, 128;" ::"r"(group + 1) : "memory");
}

// Ordinary stores reach the tensor cores only after this fence and a barrier.
__device__ __forceinline__ void fence_for_mma() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Products run in the background: begin, queue some, commit them as a group, and later wait until at most
// `Pending` groups are unfinished.
__device__ __forceinline__ void mma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ __forceinline__ void mma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}
template <int Pending>
__device__ __forceinline__ void mma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from reading accumulators before the wait that precedes this call.
template <int N>
__device__ __forceinline__ void settle(float (&d)[N]) {
#pragma unroll
  for (float& value : d) asm volatile("" : "+f"(value)::"memory");
}

// NOLINTBEGIN(bugprone-branch-clone): the check does not read the text of assembly.
// clang-format off
#define SIXMA_D4(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SIXMA_D16(i) SIXMA_D4(i), SIXMA_D4((i) + 4), SIXMA_D4((i) + 8), SIXMA_D4((i) + 12)
#define SIXMA_R4 "%0,%1,%2,%3"
#define SIXMA_R8 SIXMA_R4 ",%4,%5,%6,%7"
#define SIXMA_R16 SIXMA_R8 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define SIXMA_R20 SIXMA_R16 ",%16,%17,%18,%19"
#define SIXMA_R32 SIXMA_R20 ",%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define SIXMA_WGMMA(TYPE, N, REGISTERS, A, B, ACCUMULATE, TRANSPOSE_A, TRANSPOSE_B, ...)       \
  asm volatile("{.reg .pred p; setp.ne.b32 p, %" #ACCUMULATE ", 0;"                            \
               "wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." TYPE "." TYPE                 \
               " {" REGISTERS "}, %" #A ", %" #B ", p, 1, 1, %" #TRANSPOSE_A ", %" #TRANSPOSE_B ";}" \
               : __VA_ARGS__                                                                   \
               : "l"(a), "l"(b), "r"(static_cast<int>(accumulate)), "n"(TransposeA), "n"(TransposeB))
#define SIXMA_DEFINE_MMA(N, ...)                                                               \
  template <ElementType Type, int TransposeA, int TransposeB>                                  \
  __device__ __forceinline__ void mma(float (&d)[(N) / 2], std::uint64_t a, std::uint64_t b,   \
                                      bool accumulate) {                                       \
    if constexpr (Type == ElementType::kBfloat16) SIXMA_WGMMA("bf16", N, __VA_ARGS__);         \
    else SIXMA_WGMMA("f16", N, __VA_ARGS__);                                                   \
  }

// One warpgroup's d (64 x N) = a (64 x 16) * b (16 x N), added to d if `accumulate`. In a thread,
// d[4j + 2h + e] is row 16 warp + lane / 4 + 8h and column 8j + 2 (lane % 4) + e.
SIXMA_DEFINE_MMA(8, SIXMA_R4, 4, 5, 6, 7, 8, SIXMA_D4(0))
SIXMA_DEFINE_MMA(16, SIXMA_R8, 8, 9, 10, 11, 12, SIXMA_D4(0), SIXMA_D4(4))
SIXMA_DEFINE_MMA(32, SIXMA_R16, 16, 17, 18, 19, 20, SIXMA_D16(0))
SIXMA_DEFINE_MMA(40, SIXMA_R20, 20, 21, 22, 23, 24, SIXMA_D16(0), SIXMA_D4(16))
SIXMA_DEFINE_MMA(64, SIXMA_R32, 32, 33, 34, 35, 36, SIXMA_D16(0), SIXMA_D16(16))
// clang-format on

// NOLINTEND(bugprone-branch-clone)

}  // namespace sixma::gpu
