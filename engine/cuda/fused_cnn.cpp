#include "engine/cuda/fused_cnn.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/cuda/slab_map.hpp"
#include "engine/device_array.hpp"
#include "kernels/cuda/fused/fused.hpp"
#include "kernels/cuda/linear.hpp"

namespace sixma::gpu {
namespace {

constexpr int kFirstWithWarpMma = 80;

// Values on the device, both exact and rounded.
struct TwoPrecisions {
  TwoPrecisions(Device& device, const std::vector<float>& values, ElementType type)
      : exact(device, values), rounded(device, values.size(), type) {
    queue_convert(device.stream(), exact.data(), exact.size(), rounded.view());
  }

  DeviceArray<float> exact;
  DeviceTensor rounded;
};

struct DeviceNetwork {
  DeviceNetwork(Device& device, const CnnLayout& layout, std::span<const float> parameters, ElementType type)
      : slabs(device, to_slabs(layout, parameters), type),
        features(device, feature_tables(layout), type),
        view{slabs.exact.data(), slabs.rounded.data(), features.rounded.data()} {
    for (std::size_t b = 0; b < layout.branches.size(); ++b) view.encodings[b] = layout.branches[b].encoding;
  }

  TwoPrecisions slabs;
  TwoPrecisions features;
  FusedNetwork view;
};

class Branches final : public BranchScorer {
 public:
  Branches(Device& device, const CnnLayout& layout, std::span<const float> parameters)
      : device_(device), network_(device, layout, parameters, kFusedScoringType) {}

  void logits(int branch, WindowSpan windows, Matrix logits) override {
    const auto queue = device_.has_wgmma() ? queue_hopper_logits : queue_ampere_logits;
    queue(device_.stream(), device_.properties().multiProcessorCount, network_.view, branch, windows, logits);
  }

 private:
  Device& device_;
  DeviceNetwork network_;
};

class FusedTrainer final : public Trainer {
 public:
  FusedTrainer(Device& device, const CnnLayout& layout, const TrainerSetup& setup, int teams)
      : device_(device),
        layout_(layout),
        ranks_(setup.ranks()),
        all_reduce_(setup.all_reduce),
        network_(device, layout, setup.host_parameters, kFusedTrainingType),
        gradients_(device, teams * kSlabs),
        total_(device, all_reduce_ != nullptr ? kSlabs : 0),
        losses_(device, teams),
        means_(device, kSlabs),
        variances_(device, kSlabs),
        job_{.network = network_.view,
             .windows = setup.windows.words,
             .labels = setup.labels,
             .order = setup.order,
             .batch = setup.batch,
             .first_sample = ranks_.share_start(setup.batch, ranks_.rank()),
             .samples = ranks_.share_size(setup.batch),
             .keep = setup.keep,
             .teams = teams,
             .gradients = gradients_.data(),
             .losses = losses_.data(),
             .means = means_.data(),
             .variances = variances_.data()} {
    if (setup.host_moments == nullptr) return;
    means_.upload(to_slabs(layout, setup.host_moments->means));
    variances_.upload(to_slabs(layout, setup.host_moments->variances));
  }

  void step(const Step& step) override {
    if (job_.samples > 0) queue_fused_gradients(device_.stream(), job_, step);
    FusedTraining summed = job_;
    if (all_reduce_ != nullptr) {
      all_reduce_->sum(job_.gradients, job_.teams, kSlabs, total_.data());
      summed.gradients = total_.data();
      summed.teams = 1;
    }
    queue_fused_update(device_.stream(), summed, step);
  }

  double take_loss() override {
    const std::vector<double> losses = losses_.download();
    losses_.upload(std::vector<double>(losses.size()));
    const double own = std::accumulate(losses.begin(), losses.end(), 0.0);
    if (ranks_.size() == 1) return own;
    const auto part = static_cast<float>(own);
    float total = 0;
    ranks_.sum_in_order({&part, 1}, {&total, 1});
    return total;
  }

  std::vector<float> parameters() override { return from_slabs(layout_, network_.slabs.exact.download()); }
  Moments moments() override {
    return {from_slabs(layout_, means_.download()), from_slabs(layout_, variances_.download())};
  }

  std::vector<float> gradients() override {
    const std::vector<float> of_teams = gradients_.download();
    std::vector<float> sums(kSlabs);
    for (std::size_t i = 0; i < of_teams.size(); ++i) sums[i % kSlabs] += of_teams[i];
    return from_slabs(layout_, sums);
  }

 private:
  static constexpr std::size_t kSlabs = std::size_t{kFusedBranches} * kSlab;

  Device& device_;
  CnnLayout layout_;
  Ranks& ranks_;
  AllReduce* all_reduce_;
  DeviceNetwork network_;
  DeviceArray<float> gradients_;
  DeviceArray<float> total_;  // Of all ranks' gradients.
  DeviceArray<double> losses_;
  DeviceArray<float> means_;
  DeviceArray<float> variances_;
  FusedTraining job_;
};

}  // namespace

std::unique_ptr<Trainer> make_fused_trainer(Device& device, const CnnLayout& layout,
                                            const TrainerSetup& setup) {
  if (!device.has_wgmma() || !fits_slabs(layout) || layout.branches.size() != kFusedBranches) return nullptr;
  device.make_current();
  const int teams = prepare_fused_training(std::max(1, setup.ranks().share_size(setup.batch)));
  if (teams == 0) return nullptr;
  return std::make_unique<FusedTrainer>(device, layout, setup, teams);
}

std::unique_ptr<BranchScorer> make_fused_branches(Device& device, const CnnLayout& layout,
                                                  std::span<const float> host_parameters) {
  if (device.compute_capability() < kFirstWithWarpMma || !fits_slabs(layout)) return nullptr;
  return std::make_unique<Branches>(device, layout, host_parameters);
}

}  // namespace sixma::gpu
