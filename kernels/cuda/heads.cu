// Kernels on the small fp32 matrices at the end of a network. Outputs may alias inputs, since a thread
// writes only elements that no other thread reads.
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/layers.hpp"
#include "kernels/scalar_math.hpp"

namespace sixma::gpu {
namespace {

__host__ __device__ std::size_t size_of(Matrix matrix) {
  return static_cast<std::size_t>(matrix.rows) * matrix.columns;
}

__device__ float& element(Matrix matrix, std::size_t i) {
  return matrix.at(static_cast<int>(i / matrix.columns), static_cast<int>(i % matrix.columns));
}

// One thread an element.
__global__ void sigmoid_forward(Matrix x, Matrix y) {
  const std::size_t i = global_thread();
  if (i < size_of(x)) element(y, i) = sigmoid(element(x, i));
}

__global__ void sigmoid_backward(Matrix y, Matrix dy, Matrix dx) {
  const std::size_t i = global_thread();
  if (i < size_of(y)) element(dx, i) = element(dy, i) * sigmoid_slope(element(y, i));
}

// One warp a row.
__global__ void softmax_forward(Matrix x, Matrix y) {
  const int row = static_cast<int>(global_warp());
  if (row >= x.rows) return;
  float largest = -INFINITY;
  for (int c = lane(); c < x.columns; c += kWarp) largest = fmaxf(largest, x.at(row, c));
  for (int bit = 1; bit < kWarp; bit *= 2) largest = fmaxf(largest, __shfl_xor_sync(kAllLanes, largest, bit));
  float sum = 0;
  for (int c = lane(); c < x.columns; c += kWarp) sum += expf(x.at(row, c) - largest);
  sum = sum_lanes(sum);
  for (int c = lane(); c < x.columns; c += kWarp) y.at(row, c) = expf(x.at(row, c) - largest) / sum;
}

__global__ void softmax_backward(Matrix y, Matrix dy, Matrix dx) {
  const int row = static_cast<int>(global_warp());
  if (row >= y.rows) return;
  float mean = 0;
  for (int c = lane(); c < y.columns; c += kWarp) mean += y.at(row, c) * dy.at(row, c);
  mean = sum_lanes(mean);
  for (int c = lane(); c < y.columns; c += kWarp) dx.at(row, c) = y.at(row, c) * (dy.at(row, c) - mean);
}

// branches: [branch][window]; scores: [window]. One thread a window.
__global__ void coordinate(Coordinator coordinator, Matrix branches, float* scores) {
  const int window = static_cast<int>(global_thread());
  if (window < branches.columns) scores[window] = coordinator.coordinate(branches, window);
}

// logits, losses, dlogits: [sample]. One thread a sample.
__global__ void loss(Batch batch, const float* logits, float scale, float* losses, float* dlogits) {
  const int sample = static_cast<int>(global_thread());
  if (sample >= batch.count) return;
  const float logit = logits[sample];
  const float label = batch.labels[batch.row(sample)];
  losses[sample] += cross_entropy(logit, label);
  dlogits[sample] = scale * (sigmoid(logit) - label);
}

}  // namespace

void queue_sigmoid(cudaStream_t stream, Matrix x, Matrix y) {
  launch(sigmoid_forward, thread_for_each(size_of(x)), stream, x, y);
}

void queue_sigmoid_backward(cudaStream_t stream, Matrix y, Matrix dy, Matrix dx) {
  launch(sigmoid_backward, thread_for_each(size_of(y)), stream, y, dy, dx);
}

void queue_softmax(cudaStream_t stream, Matrix x, Matrix y) {
  launch(softmax_forward, warp_for_each(x.rows), stream, x, y);
}

void queue_softmax_backward(cudaStream_t stream, Matrix y, Matrix dy, Matrix dx) {
  launch(softmax_backward, warp_for_each(y.rows), stream, y, dy, dx);
}

void queue_coordinate(cudaStream_t stream, const Coordinator& coordinator, Matrix branches, float* scores) {
  launch(coordinate, thread_for_each(branches.columns), stream, coordinator, branches, scores);
}

void queue_cross_entropy(cudaStream_t stream, const Batch& batch, const float* logits, float scale,
                         float* losses, float* dlogits) {
  launch(loss, thread_for_each(batch.count), stream, batch, logits, scale, losses, dlogits);
}

}  // namespace sixma::gpu
