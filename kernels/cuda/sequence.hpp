// Attention, and what the BiLSTM needs around its cuDNN calls.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/sequence_operands.hpp"

namespace sixma::gpu {

// As Backend::attend and Backend::attend_backward.
void queue_attend(cudaStream_t stream, const AttentionOperands& operands, const float* query);
void queue_attend_backward(cudaStream_t stream, const AttentionOperands& operands,
                           const AttentionGradients& gradients);

// Writes [position][sample][base].
void queue_one_hot_steps(cudaStream_t stream, const Batch& batch, Tensor out);

// Where cuDNN keeps one gate's arrays, in elements from the start of its weight space.
struct GatePlaces {
  int input = 0;      // [unit][base]
  int recurrent = 0;  // [unit][unit before]
  int bias = 0;
};

struct LstmPlaces {
  GatePlaces gates[2][BiLstmShape::kGates];
};

// Between fp32 parameters, laid out as BiLstmShape says, and cuDNN's weight space.
void queue_pack_lstm(cudaStream_t stream, const BiLstmShape& shape, const LstmPlaces& places,
                     const float* parameters, Tensor space);
void queue_unpack_lstm(cudaStream_t stream, const BiLstmShape& shape, const LstmPlaces& places, Tensor space,
                       float* parameters);

}  // namespace sixma::gpu
