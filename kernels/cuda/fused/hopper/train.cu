// A whole training step in two launches, in bf16 with fp32 sums. The four blocks of a team share each tile
// and exchange only logits. The update adds the teams' gradients in order, so runs repeat bit for bit. Each
// launch starts while the one before it drains, which hides part of a step's fixed cost.
#include <algorithm>

#include "kernels/cuda/elements.cuh"
#include "kernels/cuda/fused/hopper/train_backward.cuh"
#include "kernels/cuda/fused/hopper/train_coordinator.cuh"
#include "kernels/cuda/fused/hopper/train_forward.cuh"

namespace sixma::gpu {
namespace training {
namespace {

constexpr int kParameters = kFusedBranches * kSlab;

// Fetches the windows and labels of `count` samples, one a thread.
__device__ __forceinline__ void stage_windows(Memory& memory, const FusedTraining& job,
                                              const std::uint32_t* order, int count) {
  if (static_cast<int>(threadIdx.x) >= min(count, kStagedWindows)) return;
  const std::uint32_t row = order[threadIdx.x];
  memory.windows[threadIdx.x] = job.windows[row];
  memory.labels[threadIdx.x] = job.labels[row];
}

// From registers to a slab; ConvGradients says who holds what.
__device__ __forceinline__ void store_conv_gradients(const Worker& me, ConvGradients& sums, float* slab) {
  settle(sums.b1);
  settle(sums.b23);
#pragma unroll
  for (auto& product : sums.w1) settle(product);
#pragma unroll
  for (auto& product : sums.w2) settle(product);
#pragma unroll
  for (auto& product : sums.w3) settle(product);

  const int column = 2 * quad_lane();
  const auto store_pair = [&](int index, const float* pair) {
    *reinterpret_cast<float2*>(slab + index + column) = {pair[0], pair[1]};
  };
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const int row = me.row(h);
#pragma unroll
    for (int i = 0; i < kInputChunks * Conv1::kTaps * 2; ++i) {
      const int chunk = i / 2 / Conv1::kTaps;
      const int tap = i / 2 % Conv1::kTaps;
      slab[Conv1::weight(tap, kChunk * chunk + column + i % 2, row)] =
          sums.w1[chunk][4 * tap + 2 * h + i % 2];
    }
    static_assert(Conv2::kTaps == Conv3::kTaps);
#pragma unroll
    for (int tap = 0; tap < Conv2::kTaps; ++tap) {
#pragma unroll
      for (int j = 0; j < 8; ++j)
        store_pair(Conv2::weight(tap, row, kChunk * j), &sums.w2[tap][4 * j + 2 * h]);
#pragma unroll
      for (int j = 0; j < 2; ++j)
        store_pair(Conv3::weight(tap, row % kGroupRows, kChunk * (2 * me.group + j)),
                   &sums.w3[tap][4 * j + 2 * h]);
    }
    static_assert(Conv3::kBias == Conv2::kBias + kGroupRows);
    if (column == 0) slab[kMatrices + Conv1::kBias + row] = sums.b1[2 * h];
    if (column == 0 && row < Conv2::kOut + Conv3::kOut)
      slab[kMatrices + Conv2::kBias + row] = sums.b23[2 * h];
  }
}

// From shared memory to a slab's vectors, adding up the tile's three windows.
__device__ __forceinline__ void store_head_gradients(const Worker& me, float* vectors) {
  const Work& work = me.memory.work;
  for (int i = threadIdx.x; i < kFusedWindowLength * Conv3::kOut; i += kThreads) {
    const int chunk = i / kChunk / kFusedWindowLength;
    const int position = i / kChunk % kFusedWindowLength;
    float sum = 0;
#pragma unroll
    for (int window = 0; window < kTileWindows; ++window)
      sum += work.dense_gradient[chunk][window * kWindowRows + position][i % kChunk];
    vectors[dense_weight(position, kChunk * chunk + i % kChunk)] = sum;
  }
  if (threadIdx.x != 0) return;
  vectors[kDenseBias] = work.scalars[kDenseBiasSum];
  vectors[kCoordinatorWeight] = work.scalars[kCoordinatorWeightSum];
  if (me.branch == 0) vectors[kCoordinatorBias] = work.scalars[kCoordinatorBiasSum];
}

// Block 4t + b takes branch b of team t's share of the batch, three windows at a time, and writes their
// summed gradients to slab 4t + b. Every team has at least one window.
__global__ void __cluster_dims__(kFusedBranches) __launch_bounds__(kThreads, 1)
    forward_backward(const __grid_constant__ FusedTraining job, Step step) {
  const int branch = blockIdx.x % kFusedBranches;
  const int team = blockIdx.x / kFusedBranches;
  const int begin = job.first_sample + team * (job.samples / job.teams) + min(team, job.samples % job.teams);
  const int count = job.samples / job.teams + (team < job.samples % job.teams ? 1 : 0);
  const std::uint32_t* order = job.order + step.first + begin;
  const EncodingShape& encoding = job.network.encodings[branch];

  auto& memory = shared_memory<Memory>();
  fill_with_zeros<kThreads>(memory.work);
  constexpr std::uint32_t kTwoOnes = 0x3f803f80;
  if (threadIdx.x < kMmaDepth) memory.ones[threadIdx.x] = {kTwoOnes, kTwoOnes, kTwoOnes, kTwoOnes};
  take_turn();
  memory.weights.load<kThreads>(job.network, branch);
  stage_windows(memory, job, order, count);
  const LaneParameters coordinator = load_lane_parameters(job.network.slabs);
  const Worker me{memory,
                  branch,
                  warpgroup(),
                  encoding.positions(kFusedWindowLength),
                  step.dropout_key,
                  job.keep,
                  dropout_scale(job.keep)};
  sync_cluster();  // A block's shared memory may be written only once it has started.

  ConvGradients sums;
  Work& work = memory.work;
  for (int first = 0, parity = 0; first < count; first += kTileWindows, parity ^= 1) {
    const TileSpan tile{begin + first, first % kStagedWindows, min(kTileWindows, count - first), parity};
    if (first > 0 && tile.first_staged == 0) {
      stage_windows(memory, job, order + first, count - first);
      __syncthreads();
    }
    encode_tile(me, tile, encoding);
    publish();
    hidden_layer<Conv1>(me, tile, work.input, work.h1);
    publish();
    hidden_layer<Conv2>(me, tile, work.h1, work.h2);
    publish();
    LastActivations h3;
    last_layer(me, tile, h3);
    sync_cluster();

    dense_backward(me, h3, coordinate(me, tile, coordinator, job.batch));
    publish();
    conv3_backward(me, sums);
    publish();
    conv2_backward(me, sums);
    publish();
    conv1_backward(me, sums);
    __syncthreads();  // The next tile overwrites what the other warps' products read.
  }

  float* slab = job.gradients + std::size_t{blockIdx.x} * kSlab;
  store_conv_gradients(me, sums, slab);
  store_head_gradients(me, slab + kMatrices);
  if (branch == 0 && threadIdx.x == 0) job.losses[team] += work.scalars[kLossSum];
}

// One thread a place in the slabs. Padding has no gradient, so it stays zero.
__global__ void update(const __grid_constant__ FusedTraining job, float rate) {
  take_turn();
  const std::size_t i = global_thread();
  if (i >= kParameters) return;
  float gradient = 0;
#pragma unroll 16
  for (int team = 0; team < job.teams; ++team) gradient += job.gradients[team * kParameters + i];
  float parameter = job.network.slabs[i];
  adam_update(gradient, rate, parameter, job.means[i], job.variances[i]);
  job.network.slabs[i] = parameter;
  store({job.network.rounded_slabs, kType}, i, parameter);
}

}  // namespace
}  // namespace training

int prepare_fused_training(int samples) {
  using training::forward_backward;
  constexpr std::size_t kBytes = sizeof(training::Memory);
  allow_shared_memory(forward_backward, kBytes);
  // The grid only has to be whole clusters; the answer does not depend on it.
  const cudaLaunchConfig_t config{
      dim3(32 * kFusedBranches), dim3(training::kThreads), kBytes, nullptr, nullptr, 0};
  int resident = 0;
  check(cudaOccupancyMaxActiveClusters(&resident, forward_backward, &config), "count the clusters that fit");
  return std::min<int>(resident, divide_up(samples, kTileWindows));
}

void queue_fused_gradients(cudaStream_t stream, const FusedTraining& job, const Step& step) {
  const Grid teams{.blocks = dim3(job.teams * kFusedBranches),
                   .threads = training::kThreads,
                   .shared_bytes = sizeof(training::Memory),
                   .starts_early = true};
  launch(training::forward_backward, teams, stream, job, step);
}

void queue_fused_update(cudaStream_t stream, const FusedTraining& job, const Step& step) {
  const Grid places{.blocks = divide_up(training::kParameters, kBlock), .starts_early = true};
  launch(training::update, places, stream, job, step.rate);
}

}  // namespace sixma::gpu
