// The kernels of the k-mer table scorer. TableOps states what each computes.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "kernels/coordinator.hpp"
#include "kernels/kmer_table.hpp"
#include "kernels/packed_stretch.hpp"

namespace sixma::gpu {

void queue_look_up(cudaStream_t stream, const KmerTable& table, WindowSpan windows, Matrix logits);
void queue_cut_windows(cudaStream_t stream, const PackedStretch& stretch, const std::uint32_t* offsets,
                       int count, BasePlanes* windows);

// Site i of the output is site chosen[i] of the input, for i below count. Logits are [branch][site].
void queue_gather_sites(cudaStream_t stream, const std::uint32_t* chosen, int count,
                        const std::uint32_t* offsets, Matrix logits, std::uint32_t* chosen_offsets,
                        Matrix chosen_logits);

// Where a selection puts the numbers that pass, in order. Given no scratch, it only sets `scratch_bytes`.
struct Selection {
  std::uint32_t* chosen = nullptr;
  int* count = nullptr;
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
};

// The offsets of the wanted sites among `count` from `first` on.
void queue_select_sites(cudaStream_t stream, const PackedStretch& stretch, std::uint32_t first, int count,
                        Selection& selection);
// The columns of `logits` whose score can reach the threshold.
void queue_select_reachable(cudaStream_t stream, const ScoreBound& bound, Matrix logits,
                            Selection& selection);

}  // namespace sixma::gpu
