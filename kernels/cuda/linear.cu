#include "kernels/cuda/elements.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/linear.hpp"

namespace sixma::gpu {
namespace {

// One thread a value.
__global__ void convert(const float* from, std::size_t count, Tensor to) {
  const std::size_t i = global_thread();
  if (i < count) store(to, i, from[i]);
}

// Where element i of cuDNN's filter lies among the weights, or -1 if it is padding.
__device__ int weight_index(const Conv1dShape& shape, int i) {
  const int in = i % shape.in_pitch;
  const int tap = i / shape.in_pitch % shape.taps;
  const int out = i / shape.in_pitch / shape.taps;
  return in < shape.in ? (tap * shape.in + in) * shape.out + out : -1;
}

// One thread an element of the filter. The first `out` threads also take a bias each.
__global__ void pack_filter(Conv1dShape shape, const float* weights, const float* bias, Tensor filter,
                            Tensor filter_bias) {
  const int i = static_cast<int>(global_thread());
  if (i >= filter_size(shape)) return;
  const int weight = weight_index(shape, i);
  store(filter, i, weight < 0 ? 0.0F : weights[weight]);
  if (i < shape.out) store(filter_bias, i, bias[i]);
}

__global__ void unpack_filter(Conv1dShape shape, Tensor filter, float* weights) {
  const int i = static_cast<int>(global_thread());
  if (i >= filter_size(shape)) return;
  const int weight = weight_index(shape, i);
  if (weight >= 0) weights[weight] = load(filter.data, filter.type, i);
}

// One thread an element of y.
__global__ void add_bias(std::size_t count, int columns, const void* bias, bool relu, Tensor y) {
  const std::size_t i = global_thread();
  if (i >= count) return;
  const float sum = load(y.data, y.type, i) + load(bias, y.type, i % columns);
  store(y, i, relu ? fmaxf(sum, 0.0F) : sum);
}

// One warp a row.
__global__ void dot_rows(std::size_t rows, int columns, const void* x, ElementType type, const float* weights,
                         const float* bias, float* y) {
  const std::size_t row = global_warp();
  if (row >= rows) return;
  float sum = 0;
#pragma unroll 8
  for (int c = lane(); c < columns; c += kWarp) sum += load(x, type, row * columns + c) * weights[c];
  sum = sum_lanes(sum);
  if (lane() == 0) y[row] = sum + *bias;
}

// x: [rows][columns]; sums: [gridDim.y][columns]. A block is 32 warps on 32 neighbouring columns, and the
// warps of all blocks along y take turns at the rows.
__global__ void __launch_bounds__(kWarp* kWarp)
    column_sums(std::size_t rows, int columns, const void* x, ElementType type, float* sums) {
  __shared__ float of_warp[kWarp][kWarp];
  const int column = blockIdx.x * kWarp + lane();
  const int warp = threadIdx.x / kWarp;
  float sum = 0;
  if (column < columns) {
#pragma unroll 4
    for (std::size_t row = blockIdx.y * kWarp + warp; row < rows; row += gridDim.y * kWarp)
      sum += load(x, type, row * columns + column);
  }
  of_warp[warp][lane()] = sum;
  __syncthreads();
  if (warp != 0 || column >= columns) return;
  for (int other = 1; other < kWarp; ++other) sum += of_warp[other][lane()];
  sums[blockIdx.y * columns + column] = sum;
}

}  // namespace

void queue_convert(cudaStream_t stream, const float* from, std::size_t count, Tensor to) {
  launch(convert, thread_for_each(count), stream, from, count, to);
}

void queue_pack_filter(cudaStream_t stream, const Conv1dShape& shape, const float* weights, const float* bias,
                       Tensor filter, Tensor filter_bias) {
  launch(pack_filter, thread_for_each(filter_size(shape)), stream, shape, weights, bias, filter, filter_bias);
}

void queue_unpack_filter(cudaStream_t stream, const Conv1dShape& shape, Tensor filter, float* weights) {
  launch(unpack_filter, thread_for_each(filter_size(shape)), stream, shape, filter, weights);
}

void queue_add_bias(cudaStream_t stream, std::size_t rows, int columns, const void* bias, bool relu,
                    Tensor y) {
  launch(add_bias, thread_for_each(rows * columns), stream, rows * columns, columns, bias, relu, y);
}

void queue_dot_rows(cudaStream_t stream, int rows, int columns, const void* x, ElementType type,
                    const float* weights, const float* bias, float* y) {
  launch(dot_rows, warp_for_each(rows), stream, rows, columns, x, type, weights, bias, y);
}

void queue_column_sums(cudaStream_t stream, std::size_t rows, int columns, const void* x, ElementType type,
                       float* scratch, float* sums) {
  const auto in_parts = [&](unsigned parts) {
    return Grid{dim3(divide_up(columns, kWarp), parts), kWarp * kWarp};
  };
  constexpr std::size_t kRowsForOneBlock = 512;
  if (rows <= kRowsForOneBlock) return launch(column_sums, in_parts(1), stream, rows, columns, x, type, sums);
  launch(column_sums, in_parts(kColumnSumParts), stream, rows, columns, x, type, scratch);
  launch(column_sums, in_parts(1), stream, kColumnSumParts, columns, scratch, ElementType::kFloat32, sums);
}

}  // namespace sixma::gpu
