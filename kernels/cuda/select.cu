// Choosing sites on the GPU, so that only the few that matter travel to the host.
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "kernels/cuda/check.hpp"
#include "kernels/cuda/tables.hpp"

namespace sixma::gpu {
namespace {

struct IsWanted {
  PackedStretch stretch;
  __device__ bool operator()(std::uint32_t offset) const {
    return (stretch.sites(offset / 64) >> offset % 64 & 1) != 0;
  }
};

struct IsReachable {
  ScoreBound bound;
  Matrix logits;
  __device__ bool operator()(std::uint32_t site) const {
    return bound.reachable(logits, static_cast<int>(site));
  }
};

template <class Test>
void select_numbers(cudaStream_t stream, std::uint32_t first, int count, Test passes, Selection& selection) {
  check(cub::DeviceSelect::If(selection.scratch, selection.scratch_bytes,
                              thrust::counting_iterator<std::uint32_t>(first), selection.chosen,
                              selection.count, count, passes, stream),
        "select sites");
}

}  // namespace

void queue_select_sites(cudaStream_t stream, const PackedStretch& stretch, std::uint32_t first, int count,
                        Selection& selection) {
  select_numbers(stream, first, count, IsWanted{stretch}, selection);
}

void queue_select_reachable(cudaStream_t stream, const ScoreBound& bound, Matrix logits,
                            Selection& selection) {
  select_numbers(stream, 0, logits.columns, IsReachable{bound, logits}, selection);
}

}  // namespace sixma::gpu
