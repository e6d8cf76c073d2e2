#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tables.hpp"

namespace sixma::gpu {
namespace {

// windows: [window], one word each; logits: [table's branch][window]. One thread a window: its reads are
// scattered whoever makes them, and a batch has enough threads to hide their latency.
__global__ void look_up(KmerTable table, const BasePlanes* windows, Matrix logits) {
  const int window = static_cast<int>(global_thread());
  if (window < logits.columns) table.look_up(windows[window], &logits.at(0, window), logits.pitch);
}

// One thread a site.
__global__ void cut_windows(PackedStretch stretch, const std::uint32_t* offsets, std::size_t count,
                            BasePlanes* windows) {
  const std::size_t site = global_thread();
  if (site >= count) return;
  const std::uint32_t offset = offsets[site];
  stretch.cut_window(offset, stretch.strand(offset), windows + site * words_for(stretch.window_length));
}

// One thread a chosen site.
__global__ void gather_sites(const std::uint32_t* chosen, int count, const std::uint32_t* offsets,
                             Matrix logits, std::uint32_t* chosen_offsets, Matrix chosen_logits) {
  const int to = static_cast<int>(global_thread());
  if (to >= count) return;
  const int from = static_cast<int>(chosen[to]);
  chosen_offsets[to] = offsets[from];
  for (int branch = 0; branch < logits.rows; ++branch) chosen_logits.at(branch, to) = logits.at(branch, from);
}

}  // namespace

void queue_look_up(cudaStream_t stream, const KmerTable& table, WindowSpan windows, Matrix logits) {
  launch(look_up, thread_for_each(logits.columns), stream, table, windows.words, logits);
}

void queue_cut_windows(cudaStream_t stream, const PackedStretch& stretch, const std::uint32_t* offsets,
                       int count, BasePlanes* windows) {
  launch(cut_windows, thread_for_each(count), stream, stretch, offsets, count, windows);
}

void queue_gather_sites(cudaStream_t stream, const std::uint32_t* chosen, int count,
                        const std::uint32_t* offsets, Matrix logits, std::uint32_t* chosen_offsets,
                        Matrix chosen_logits) {
  launch(gather_sites, thread_for_each(count), stream, chosen, count, offsets, logits, chosen_offsets,
         chosen_logits);
}

}  // namespace sixma::gpu
