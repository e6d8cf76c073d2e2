// The BiLSTM on cuDNN's RNN API.
#pragma once

#include <memory>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {

using RnnDescriptor = Owned<cudnnRNNDescriptor_t, cudnnDestroyRNNDescriptor>;
using RnnDataDescriptor = Owned<cudnnRNNDataDescriptor_t, cudnnDestroyRNNDataDescriptor>;

// These two need no GPU.
RnnDescriptor describe_bilstm(const BiLstmShape& shape, ElementType type);
// [position][sample][channel]
RnnDataDescriptor describe_steps(int length, int count, int channels, ElementType type);

std::unique_ptr<BiLstmOp> make_bilstm(Device& device, const BiLstmShape& shape, ElementType type,
                                      int capacity, Passes passes);

}  // namespace sixma::gpu
