// One thread an element in each.
#include "kernels/cuda/elements.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/sequence.hpp"

namespace sixma::gpu {
namespace {

constexpr int kBases = BiLstmShape::kBases;

__host__ __device__ std::size_t one_hot_size(const Batch& batch) {
  return static_cast<std::size_t>(batch.count) * batch.windows.length * kBases;
}

__global__ void one_hot_steps(Batch batch, Tensor out) {
  const std::size_t i = global_thread();
  if (i >= one_hot_size(batch)) return;
  const int row = static_cast<int>(i / kBases);
  const int base = batch.windows[batch.row(row % batch.count)].base(row / batch.count);
  const int channel = static_cast<int>(i % kBases);
  store(out, i, base == channel ? 1.0F : 0.0F);
}

__device__ int place_of(const BiLstmShape& shape, const LstmPlaces& places, int parameter) {
  const int unit = parameter % shape.hidden;
  const int gate = parameter / shape.hidden % BiLstmShape::kGates;
  const int row = parameter % shape.direction_size() / shape.gate_units();
  const GatePlaces& arrays = places.gates[parameter / shape.direction_size()][gate];
  if (row < kBases) return arrays.input + unit * kBases + row;
  if (row < shape.bias_row()) return arrays.recurrent + unit * shape.hidden + row - kBases;
  return arrays.bias + unit;
}

__global__ void pack(BiLstmShape shape, const __grid_constant__ LstmPlaces places, const float* parameters,
                     Tensor space) {
  const int i = static_cast<int>(global_thread());
  if (i < shape.parameter_count()) store(space, place_of(shape, places, i), parameters[i]);
}

__global__ void unpack(BiLstmShape shape, const __grid_constant__ LstmPlaces places, Tensor space,
                       float* parameters) {
  const int i = static_cast<int>(global_thread());
  if (i < shape.parameter_count()) parameters[i] = load(space.data, space.type, place_of(shape, places, i));
}

}  // namespace

void queue_one_hot_steps(cudaStream_t stream, const Batch& batch, Tensor out) {
  launch(one_hot_steps, thread_for_each(one_hot_size(batch)), stream, batch, out);
}

void queue_pack_lstm(cudaStream_t stream, const BiLstmShape& shape, const LstmPlaces& places,
                     const float* parameters, Tensor space) {
  launch(pack, thread_for_each(shape.parameter_count()), stream, shape, places, parameters, space);
}

void queue_unpack_lstm(cudaStream_t stream, const BiLstmShape& shape, const LstmPlaces& places, Tensor space,
                       float* parameters) {
  launch(unpack, thread_for_each(shape.parameter_count()), stream, shape, places, space, parameters);
}

}  // namespace sixma::gpu
