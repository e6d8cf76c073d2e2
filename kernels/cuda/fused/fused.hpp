// The whole CNN as single kernels whose activations never leave the multiprocessor. ampere/ scores on compute
// capability 8.0 and later; hopper/ scores and trains on 9.0 alone.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/cuda/fused/slab.hpp"
#include "kernels/operands.hpp"

namespace sixma::gpu {

inline constexpr ElementType kFusedScoringType = ElementType::kFloat16;
inline constexpr ElementType kFusedTrainingType = ElementType::kBfloat16;

struct FusedNetwork {
  float* slabs = nullptr;          // [branch][kSlab]
  void* rounded_slabs = nullptr;   // The same at 16 bits.
  const void* features = nullptr;  // [branch][kFeatures] at 16 bits; zero in a density channel.
  EncodingShape encodings[kFusedBranches];
};

// One branch's logits.
using QueueFusedLogits = void(cudaStream_t stream, int multiprocessors, const FusedNetwork& network,
                              int branch, WindowSpan windows, Matrix logits);
QueueFusedLogits queue_ampere_logits;
QueueFusedLogits queue_hopper_logits;

// A team is a cluster of four blocks, one a branch, that takes an even share of this rank's samples.
struct FusedTraining {
  FusedNetwork network;
  const BasePlanes* windows = nullptr;
  const std::uint8_t* labels = nullptr;
  const std::uint32_t* order = nullptr;
  int batch = 0;
  int first_sample = 0;  // This rank takes `samples` of each batch, from here on.
  int samples = 0;
  std::uint32_t keep = 0;
  int teams = 0;
  float* gradients = nullptr;  // [team][branch][kSlab], overwritten by each step.
  double* losses = nullptr;    // [team], added to by each step.
  float* means = nullptr;      // Adam's state, laid out as the slabs are.
  float* variances = nullptr;
};

// Readies the current device for queue_fused_gradients, and returns the teams to use: 0 if it can run none.
int prepare_fused_training(int samples);
void queue_fused_gradients(cudaStream_t stream, const FusedTraining& job, const Step& step);
// Adam, on the sum of the teams' gradients.
void queue_fused_update(cudaStream_t stream, const FusedTraining& job, const Step& step);

}  // namespace sixma::gpu
