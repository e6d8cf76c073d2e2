#include "engine/cuda/table_ops.hpp"

#include <utility>

#include "engine/device_array.hpp"
#include "kernels/cuda/tables.hpp"

namespace sixma::gpu {
namespace {

class CudaTableOps final : public TableOps {
 public:
  explicit CudaTableOps(Device& device) : device_(device), count_(device, 1), chosen_(device, 0) {}

  void look_up(const KmerTable& table, WindowSpan windows, Matrix logits) override {
    queue_look_up(device_.stream(), table, windows, logits);
  }

  int list_sites(const PackedStretch& stretch, std::size_t first_word, int words,
                 std::uint32_t* offsets) override {
    return select(offsets, [&](Selection& selection) {
      queue_select_sites(device_.stream(), stretch, 64 * first_word, 64 * words, selection);
    });
  }

  void cut_windows(const PackedStretch& stretch, const std::uint32_t* offsets, int count,
                   BasePlanes* windows) override {
    queue_cut_windows(device_.stream(), stretch, offsets, count, windows);
  }

  int keep_reachable(const ScoreBound& bound, Candidates from, Candidates to) override {
    // Counts vary from call to call, so leave room rather than allocate for each new largest one.
    if (std::cmp_less(chosen_.size(), from.logits.columns))
      chosen_ = DeviceArray<std::uint32_t>(device_, std::size_t{2} * from.logits.columns);
    const int kept = select(chosen_.data(), [&](Selection& selection) {
      queue_select_reachable(device_.stream(), bound, from.logits, selection);
    });
    queue_gather_sites(device_.stream(), chosen_.data(), kept, from.offsets, from.logits, to.offsets,
                       to.logits);
    return kept;
  }

 private:
  // Waits for the selection, and returns how many passed.
  int select(std::uint32_t* chosen, const auto& queue) {
    Selection selection{chosen, count_.data()};
    queue(selection);
    scratch_ = device_.workspace(selection.scratch_bytes);
    selection.scratch = scratch_.get();
    queue(selection);
    return count_.download().front();
  }

  Device& device_;
  DeviceArray<int> count_;
  DeviceArray<std::uint32_t> chosen_;
  std::shared_ptr<void> scratch_;
};

}  // namespace

std::unique_ptr<TableOps> make_table_ops(Device& device) { return std::make_unique<CudaTableOps>(device); }

}  // namespace sixma::gpu
